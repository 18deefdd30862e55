"""Golden sets, and the runs that measure them."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping

from codeloupe.answering.model import Answer
from codeloupe.app.application import Application
from codeloupe.errors import CodeloupeError
from codeloupe.evaluation import comparison, files, reports
from codeloupe.evaluation.comparison import MIN_SCORE_CHANGE, CaseChange, Comparison
from codeloupe.evaluation.evaluator import DRAFTED_QUESTIONS
from codeloupe.evaluation.golden_sets import SHIPPED
from codeloupe.evaluation.model import EvaluationJob, GoldenSet, Question, Run, Summary
from codeloupe.evaluation.reports import METRIC_TITLES, format_metric, format_start
from codeloupe.ingestion.report import OnProgress
from codeloupe.storage.catalog import Scope, SourceKind

__all__ = [
    "DRAFTED_QUESTIONS",
    "METRIC_TITLES",
    "MIN_SCORE_CHANGE",
    "SHIPPED",
    "CaseChange",
    "Comparison",
    "Evaluations",
    "format_metric",
    "format_start",
]

NameOrFile = str | os.PathLike[str]

_SET_FORMATS = {"csv": files.as_csv, "jsonl": files.as_json_lines}


class Evaluations:
    """`golden` is the name of a saved or shipped set, or a CSV or JSON Lines file."""

    def __init__(self, app: Application) -> None:
        self._app = app
        self._evaluator = app.evaluator
        self._sets = app.evaluator.golden_sets
        self._history = app.evaluator.history
        self._source_cache: dict[Hashable, tuple[Hashable, list[str]]] = {}

    # Golden sets

    def sets(self) -> list[str]:
        """The saved sets, and then the shipped ones whose sources are indexed."""
        return [*self._sets.saved(), *filter(self._has_sources, SHIPPED)]

    def saved_sets(self) -> list[str]:
        """The user's own sets, the most recently changed first."""
        return self._sets.saved()

    def get_set(self, golden: NameOrFile) -> GoldenSet:
        """A set's questions."""
        return self._sets.get(golden)

    def parse_set(self, file_name: str, data: bytes) -> GoldenSet:
        """Read the content of a CSV or JSON Lines file, and save nothing."""
        return files.read_bytes(file_name, data, self._app.settings())

    def create_set(self, name: str, questions: Iterable[Question]) -> str:
        """Save a new set, and return its name as stored."""
        return self._sets.create(name, questions, ())

    def draft_set(
        self,
        name: str,
        source: str,
        count: int = DRAFTED_QUESTIONS,
        *,
        with_model: bool = False,
        progress: OnProgress | None = None,
    ) -> str:
        """Save a new set of questions generated from a source, and return its name as stored."""
        name = self._sets.check_new_name(name)
        questions = self._evaluator.draft(source, count, with_model=with_model, progress=progress)
        return self._sets.add(name, questions, [source])

    def set_rows(self, golden: NameOrFile) -> list[dict[str, str]]:
        """A set as rows of text with the columns of its CSV file, for `edit_set`."""
        return [files.cells_of(question) for question in self._sets.get(golden).questions]

    def edit_set(self, name: str, rows: Iterable[Mapping[str, object]]) -> None:
        """Replace a saved set's questions with these rows."""
        numbered = ((f"Row {number}", cells) for number, cells in enumerate(rows, 1))
        self._sets.rewrite(name, files.questions_of(numbered))

    def export_set(self, golden: NameOrFile, format: str = "csv") -> bytes:
        """A set as a `csv` or `jsonl` file."""
        if format not in _SET_FORMATS:
            raise CodeloupeError(f"There is no format {format!r}. Choose csv or jsonl.")
        return _SET_FORMATS[format](self._sets.get(golden).questions)

    def delete_set(self, name: str) -> None:
        """Erase a saved set's questions. Its runs are kept."""
        self._sets.delete(name)

    def suggested_places(self, answer: Answer) -> list[str]:
        """The places that an answer cites or came close to, written for `Question.expected`."""
        return self._evaluator.labels(answer)

    def save_question(self, name: str, question: Question, answer: Answer) -> str:
        """Add a question that was asked to a new or saved set, and return the set's name."""
        return self._evaluator.save(name, question, answer)

    # Running a set

    def sources(self) -> list[str]:
        """The sources that a set can be run on, the user's own before the samples."""
        records = [record for record in self._app.store.in_scope("all") if record.passages]
        return [r.name for r in sorted(records, key=lambda r: r.kind is SourceKind.SAMPLE)]

    def usual_sources(self, name: str) -> list[str]:
        """The sources of a set's last run, and any that its newer questions need."""
        golden = self._sets.get(name)
        version = hash(golden), tuple(run.id for run in self._history.all())
        return self._cached(("usual", name), version, lambda: self._evaluator.usual_sources(golden))

    def run(
        self,
        golden: NameOrFile,
        sources: Scope = "all",
        *,
        judge: bool = False,
        progress: OnProgress | None = None,
    ) -> Run:
        """Do as `Workbench.evaluate` does, reporting progress after each question."""
        return self._evaluator.evaluate(golden, sources, judge=judge, progress=progress)

    def start(self, golden: NameOrFile, sources: Scope = "all", *, judge: bool = False) -> str:
        """Run a set in the background, and return the job's id."""
        return self._evaluator.start_set(self._sets.get(golden), sources, judge=judge)

    def start_for_source(self, source: str) -> str:
        """Start a source's own saved or shipped set, or else a fresh draft. Return the job's id."""
        return self._evaluator.start(source)

    def job(self, job_id: str) -> EvaluationJob:
        """A background run's progress, and in the end its run or its error."""
        return self._evaluator.job(job_id)

    def running(self) -> list[EvaluationJob]:
        """The background runs that have not ended."""
        return self._evaluator.jobs.running()

    def stop(self, job_id: str) -> None:
        """Stop a background run. What it measured is stored, and the rest count as failed."""
        self._evaluator.jobs.stop(job_id)

    # Stored runs

    def history(self, source: str | None = None) -> list[Summary]:
        """The stored runs without their cases, the newest first."""
        return self._history.all(source)

    def last_result(self, source: str) -> str:
        """One line about the latest run on a source. Empty if there is none."""
        return next(map(reports.snapshot, self._history.all(source)), "")

    def get_run(self, run_id: str) -> Run:
        """A stored run with its cases."""
        return self._history.get(run_id)

    def baseline(self, run: Summary) -> Summary | None:
        """The earlier run of the same set and sources to compare a run with."""
        same_set = [other for other in self._history.all() if other.golden == run.golden]
        return comparison.baseline(run, same_set)

    def compare(self, before: Run, after: Run) -> Comparison:
        """Two runs question by question, regressions first."""
        return comparison.compare(before, after)

    def export_run(self, run: Run) -> bytes:
        """A run as a CSV file, with a row for each question."""
        return reports.as_csv(run)

    def delete_run(self, run_id: str) -> None:
        """Erase a stored run."""
        self._history.delete(run_id)

    def _has_sources(self, name: str) -> bool:
        def find() -> list[str]:
            return self._evaluator.sources_of(self._sets.get(name))

        return bool(self._cached(("shipped", name), None, find))

    def _cached(self, key: Hashable, version: Hashable, find: Callable[[], list[str]]) -> list[str]:
        """Finding a set's sources looks up every expected place, and a page asks at each redraw."""
        version = version, tuple((r.name, r.generation) for r in self._app.store.in_scope("all"))
        cached = self._source_cache.get(key)
        if cached is None or cached[0] != version:
            cached = self._source_cache[key] = version, find()
        return list(cached[1])
