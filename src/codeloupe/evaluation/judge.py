"""A language model as judge of answers. Its scores are added to the computed ones."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ValidationInfo, model_validator

from codeloupe.answering.model import Answer, Status, statements
from codeloupe.evaluation.model import Case, Outcome, Question
from codeloupe.jobs import CancelledError, waiting_out_limits
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import Message, ModelError
from codeloupe.llm.failures import TransientError
from codeloupe.llm.tokens import if_within
from codeloupe.llm.untrusted import without_instructions
from codeloupe.verification.judge import judge
from codeloupe.verification.model import Sentence, Verdict

_Grade = Annotated[Literal["yes", "partly", "no"], BeforeValidator(lambda v: str(v).lower())]
_POINTS = {"yes": 1.0, "partly": 0.5, "no": 0.0, None: None}
_LONGEST_REASON = 400


class _Grades(BaseModel):
    reason: str = ""
    answers_question: _Grade
    agrees_with_reference: _Grade | None = None

    @model_validator(mode="after")
    def _graded_against_any_reference(self, info: ValidationInfo) -> "_Grades":
        if info.context and self.agrees_with_reference is None:
            raise ValueError("give agrees_with_reference too")
        return self


class Judge:
    def __init__(self, assistant: Assistant) -> None:
        self.assistant = assistant
        self._lasting_error: TransientError | None = None

    def grade(self, case: Case) -> Case:
        question, answer = case.question, case.answer
        if answer is None or case.outcome is Outcome.FAILED or question.unanswerable:
            return case
        if answer.status is Status.DECLINED:
            return _graded(case, _Grades(answers_question="no", agrees_with_reference="no"))
        if self._lasting_error:
            return replace(case, judgement=f"Not judged. {self._lasting_error}", unjudged=True)
        try:
            case = _graded(case, waiting_out_limits(lambda: self._grades(question, answer)))
            return self._with_faithfulness(case, answer) if answer.model else case
        except (ModelError, CancelledError) as error:
            if isinstance(error, TransientError):  # every later case would wait as long
                self._lasting_error = error
            return replace(case, judgement=f"Not judged. {error}", unjudged=True)

    def _grades(self, question: Question, answer: Answer) -> _Grades:
        render = self.assistant.prompts.render
        said = without_instructions("\n".join(s.text for s in statements(answer.sentences)))
        request = render(
            "eval_judge_request", question=question.text, answer=said, reference=question.reference
        )
        system = render("eval_judge_system", has_reference=bool(question.reference))
        messages = [Message("system", system), Message("user", request)]
        return self.assistant.structured(
            lambda limit: if_within(messages, limit),
            _Grades,
            question.reference,
        )

    def _with_faithfulness(self, case: Case, answer: Answer) -> Case:
        shown = statements(answer.sentences)
        ruled = waiting_out_limits(lambda: self._rulings(shown))
        doubted = [sentence for sentence in ruled if sentence.verdict is not Verdict.SUPPORTED]
        return replace(
            case,
            scores=replace(case.scores, judged_faithfulness=1 - len(doubted) / len(shown)),
            judgement="\n".join([case.judgement, *(f"“{s.text}” {s.reason}" for s in doubted)]),
        )

    def _rulings(self, shown: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
        judgement = judge(shown, self.assistant, rereads=True)
        if judgement.failure:
            raise judgement.failure
        if judgement.unjudged:
            raise ModelError("Its ruling on faithfulness was unusable, or the evidence too long.")
        return judgement.sentences


def _graded(case: Case, grades: _Grades) -> Case:
    agrees = grades.agrees_with_reference if case.question.reference else None
    scores = replace(
        case.scores,
        judged_relevancy=_POINTS[grades.answers_question],
        judged_correctness=_POINTS[agrees],
    )
    return replace(case, scores=scores, judgement=" ".join(grades.reason.split())[:_LONGEST_REASON])
