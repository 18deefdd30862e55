"""The answer with no model: the best definitions, docstrings and quotations, arranged."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codeloupe.answering.findings import Finding, coverage, mention_pattern
from codeloupe.evidence import Excerpt, Symbol, Unit
from codeloupe.grounding.sentences import Form, Sentence, Verdict, code_span, sentence_spans
from codeloupe.reading.filetypes import Category, file_type
from codeloupe.search.browsing import Browser
from codeloupe.search.hits import Hit
from codeloupe.search.searcher import Searcher

_MOST_POINTS = 4
_POINTS_PER_SIDE = 2
_LEAST_SHARE_OF_BEST = 0.55
_POINTS_WITH_CODE = 2
_CODE_LINES = 14
_LONGEST_CITATION = 120  # lines
_SHORT_QUOTATION = 90  # characters; a shorter sentence needs its neighbour to make sense
_LONGEST_QUOTATION = 500
_MOST_MENTIONS = 8
_IMPORT = re.compile(r"\s*(?:from|import|use|using|#include)\b|\s*[\w$]+,?\s*$")
_COMMENT = re.compile(r'\s*(?:#|//|/\*|\*|""")')
_PARAGRAPH = re.compile(r"(?:[^\n]*\S[^\n]*\n?)+")
_LINE_OR_ITEM = re.compile(r"[^\n]+(?:\n(?!\s*(?:[-*+|#]|\d+\.))[^\n]+)*")
_TITLE = re.compile(r"#+ .*|(?:[=~^*#-]{3,}\n)?.*\n[=~^*#-]{3,}\s*|\.\. .*", re.DOTALL)
_INLINE_ROLE = re.compile(r":[\w:]+:`[~!.]*([^`<]+?)(?:\s*<[^`]*>)?`|``([^`]+)``")


def _quoted(text: str, form: Form, cited: Excerpt, continues: bool = False) -> Sentence:
    return Sentence(
        text=text,
        form=form,
        continues=continues,
        citations=(cited,),
        verdict=Verdict.SUPPORTED,
        reason="taken from the source",
    )


class Quoter:
    def __init__(self, browser: Browser, searcher: Searcher) -> None:
        self._browser = browser
        self._searcher = searcher

    def answer(self, findings: Sequence[Finding]) -> tuple[Sentence, ...]:
        sentences: list[Sentence] = []
        for finding in findings:
            side = finding.lookup.side
            points = list(self._points(finding, _POINTS_PER_SIDE if side else _MOST_POINTS))
            if side and points:
                heading = side[0].upper() + side[1:] if " " in side else side
                sentences.append(_quoted(heading, Form.HEADING, points[0].citations[0]))
            sentences += points
        return tuple(sentences)

    def mentions(self, name: str, finding: Finding) -> tuple[Sentence, ...]:
        """One line from each definition that spells a name, leaving out imports and comments."""
        pattern = mention_pattern(name)
        found: dict[tuple[str, str], tuple[Sentence, ...]] = {}
        for hit in finding.results.hits:
            symbols = self._symbols(hit)
            for number, line in enumerate(hit.text.split("\n"), hit.start_line):
                if not pattern.search(line) or _IMPORT.match(line) or _COMMENT.match(line):
                    continue
                around = [s for s in symbols if s.start_line <= number <= s.end_line]
                if any(pattern.fullmatch(symbol.name) for symbol in around):
                    continue
                user = code_span(_qualified(around[-1]) if around else hit.path)
                cited = hit.lines(number, number)
                point = _quoted(f"{user} mentions it:", Form.PROSE, cited)
                code = _quoted(line.strip()[:_LONGEST_QUOTATION], Form.CODE, cited)
                found.setdefault((hit.path, user), (point, code))
        points = list(found.values())
        return tuple(sentence for point in points[:_MOST_MENTIONS] for sentence in point)

    def _points(self, finding: Finding, most: int) -> Iterator[Sentence]:
        hits = finding.results.hits
        named = [hit for hit in hits[:most] if any(r.rule == "definition" for r in hit.why)]
        said: set[str] = set()
        for hit in hits[:1] if finding.lookup.side and named else hits:
            if len(said) == most or hit.score < _LEAST_SHARE_OF_BEST * hits[0].score:
                return
            if file_type(hit.path).category in (Category.CODE, Category.DATA):
                point = self._code_point(hit, finding, with_code=len(said) < _POINTS_WITH_CODE)
            else:
                point = self._quotation(hit, finding)
            if point and point[0].text not in said:
                said.add(point[0].text)
                yield from point

    def _code_point(self, hit: Hit, finding: Finding, with_code: bool) -> list[Sentence]:
        symbol = self._best_symbol(hit, finding)
        if symbol is None:
            window = _best_window(hit.lines(hit.start_line, hit.end_line), finding)
            return [_quoted(f"In {code_span(hit.path)}:", Form.PROSE, window), _code(window)]
        body = hit.lines(symbol.start_line, symbol.end_line)
        cited = body
        if symbol.end_line - symbol.start_line < _LONGEST_CITATION:
            cited = self._browser.read(
                hit.source, hit.path, symbol.start_line, symbol.end_line, hit.page
            )
        what = f"**{code_span(_qualified(symbol))}** ({symbol.kind})"
        doc = self._doc_summary(symbol.doc, finding)
        point = [_quoted(f"{what}: {doc}" if doc else what, Form.PROSE, cited)]
        if with_code or not doc:
            point.append(_code(_best_window(body, finding, symbol)))
        return point

    def _best_symbol(self, hit: Hit, finding: Finding) -> Symbol | None:
        rarity, names = finding.results.rarity, finding.lookup.query.names
        wanted = {name.rpartition(".")[2].casefold() for name in names}
        symbols = self._symbols(hit)
        beginning = [symbol for symbol in symbols if symbol.start_line >= hit.start_line]
        # A class that only surrounds the passage says less than the methods in it.
        around = [symbol for symbol in symbols if symbol.start_line < hit.start_line][-1:]
        candidates = beginning + [s for s in around if not beginning or s.end_line < hit.end_line]
        described = [f"{s.name} {s.doc[:200]}" for s in candidates]
        closeness = self._searcher.similarities(finding.lookup.query.text, described)

        def fitness(symbol: Symbol, similarity: float) -> float:
            body = hit.lines(symbol.start_line, symbol.end_line).text
            named = 3 * (symbol.name.casefold() in wanted)
            return named + coverage(symbol.name, rarity) + coverage(body, rarity) + similarity

        ranked = sorted(zip(candidates, closeness, strict=True), key=lambda pair: -fitness(*pair))
        return ranked[0][0] if ranked else None

    def _symbols(self, hit: Hit) -> list[Symbol]:
        return [
            symbol
            for symbol in self._browser.symbols_in(hit.source, hit.path)
            if symbol.page == hit.page
            and symbol.start_line <= hit.end_line
            and symbol.end_line >= hit.start_line
        ]

    def _doc_summary(self, doc: str, finding: Finding) -> str:
        """The first sentence of a docstring, and a later one if it is more to the point."""
        paragraphs = [p for p in doc.split("\n\n") if p.strip() and p.lstrip()[0] not in ":@.`>"]
        sentences = [
            _one_line(p[start:end]) for p in paragraphs for start, end in sentence_spans(p)
        ]
        if not sentences:
            return ""
        first = sentences[0]
        best = max(sentences, key=lambda text: coverage(f"{first} {text}", finding.results.rarity))
        gap = " " if sentences.index(best) == 1 else " … "
        summary = first if best == first else f"{first}{gap}{best}"
        return _INLINE_ROLE.sub(lambda role: f"`{role[1] or role[2]}`", summary)

    def _quotation(self, hit: Hit, finding: Finding) -> list[Sentence]:
        spans = _quotable_spans(hit)
        if not spans:
            return []
        texts = [_one_line(hit.text[start:end]) for start, end in spans]
        asked = finding.lookup.aspects or finding.lookup.query.text
        closeness = self._searcher.similarities(asked, texts)
        scores = [
            coverage(t, finding.results.rarity) + c for t, c in zip(texts, closeness, strict=True)
        ]
        first = last = scores.index(max(scores))
        while last + 1 < len(spans) and spans[last + 1][1] - spans[first][0] < _LONGEST_QUOTATION:
            short = spans[last][1] - spans[first][0] < _SHORT_QUOTATION
            in_list = any(text.endswith(":") for text in texts[first : last + 1])
            if not (short or in_list or scores[last + 1] > 0.7 * scores[first]):
                break
            last += 1
        start, end = spans[first][0], min(spans[last][1], spans[first][0] + 2 * _LONGEST_QUOTATION)
        text = hit.text[start:end].strip()
        first_line = hit.start_line + hit.text.count("\n", 0, start)
        cited = hit.lines(first_line, first_line + text.count("\n"))
        if hit.unit is Unit.LINES:
            return [_quoted(_unwrapped(text), Form.QUOTATION, cited)]
        return [_quoted(text, Form.QUOTATION, replace(cited, text=text))]


def _quotable_spans(hit: Hit) -> list[tuple[int, int]]:
    """The sentences of a passage, without its headings. A document's line is a paragraph."""
    if hit.unit is Unit.LINES:
        blocks = [
            (paragraph.start() + item.start(), item[0])
            for paragraph in _PARAGRAPH.finditer(hit.text)
            if not _TITLE.fullmatch(paragraph[0]) or len(paragraph[0].split("\n")) > 4
            for item in _LINE_OR_ITEM.finditer(paragraph[0])
        ]
    else:
        blocks = [(line.start(), line[0]) for line in re.finditer(r"[^\n]+", hit.text)]
    body = [(at, text) for at, text in blocks if text.strip() not in hit.heading] or blocks
    return [(at + start, at + end) for at, text in body for start, end in sentence_spans(text)]


def _best_window(body: Excerpt, finding: Finding, symbol: Symbol | None = None) -> Excerpt:
    """The run of lines that has most of the question's words. A docstring is quoted elsewhere."""
    lines = body.text.split("\n")
    if len(lines) <= _CODE_LINES:
        return body
    doc = _one_line(symbol.doc) if symbol else ""
    in_doc = [len(line.strip()) > 3 and line.strip(" \t\"'*/")[:40] in doc for line in lines]
    rarity = finding.results.rarity

    def fitness(start: int) -> float:
        window = range(start, start + _CODE_LINES)
        code = [lines[at] for at in window if not in_doc[at]]
        return (
            coverage("\n".join(code), rarity) + 0.5 * len(code) / _CODE_LINES + 0.1 * (start == 0)
        )

    starts = [at for at in range(len(lines) - _CODE_LINES + 1) if lines[at].strip()] or [0]
    first = body.start_line + max(starts, key=fitness)
    return body.lines(first, first + _CODE_LINES - 1)


def _code(excerpt: Excerpt) -> Sentence:
    return _quoted(textwrap.dedent(excerpt.text).strip("\n").rstrip(), Form.CODE, excerpt)


def _qualified(symbol: Symbol) -> str:
    return symbol.id.removeprefix(f"{symbol.path}::")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _unwrapped(text: str) -> str:
    return "\n".join(_one_line(item[0]) for item in _LINE_OR_ITEM.finditer(text))
