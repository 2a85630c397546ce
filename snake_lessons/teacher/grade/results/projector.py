"""projector.html: the commonest mistakes as slides, with no comment, stray line or name in them."""

import ast
import builtins
import keyword
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import filterfalse, pairwise
from typing import Any, NamedTuple

from snake_lessons.engine.source import names_defined, parse_cell
from snake_lessons.engine.verdict import Verdict, labels_of
from snake_lessons.locale import Message, retold
from snake_lessons.locale.kinds import BROAD_KINDS
from snake_lessons.teacher.grade.cache import Cache
from snake_lessons.teacher.grade.results import Score
from snake_lessons.teacher.grade.results.roster import Person, names_of, plain
from snake_lessons.teacher.grade.results.totals import Marks, SameMistake, commonest_first
from snake_lessons.teacher.pages import panel_data, slide_show

FILE_NAME = "projector.html"
MOST_MISTAKES = 9  # one for each digit
CANDIDATES = 3  # the shortest answers, of which the least personal is shown
LONGEST_BESIDE_PICTURES = 40  # characters of a result. A longer one is the picture over again

Slide = dict[str, Any]
IN_PLACE_OF_A_NAME = "anon"
SHORTEST_PART = 3  # of a name or id that a platform has run together, as in leeann
QUOTED_START = 6  # characters, by which a comment is known in a sentence
TELLING_PART = 5  # letters of its author's name, within a longer word
# Each part of ann_lee, annLee and ann2 is a word. So is each Chinese character.
_WORD = re.compile(r"[\u2e80-\u9fff]|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z\u2e80-\u9fff]*|\d+")


class Listing(NamedTuple):
    lines: list[tuple[int, str]]  # numbered as in their cell, which a diagnosis refers to
    comments: list[str]


def listing_of(answer: str) -> Listing:
    """Split code into its lines and its comments. Pygments does so, even if it is not valid."""
    from pygments.lexers.python import PythonLexer  # most runs find their listings in the cache
    from pygments.token import Comment, String, is_token_subtype

    listing = Listing([], [])
    for cell in answer.replace("\r", "").split("\f"):
        code = ""
        if not parse_cell(cell).body:  # after an open quote, a comment looks like a text
            listing.comments.extend(re.findall("#.*", cell))
            cell = re.sub("#.*", "", cell)
        for kind, text in PythonLexer(stripnl=False).get_tokens(cell):
            is_a_comment = is_token_subtype(kind, Comment) or kind is String.Doc
            listing.comments.extend([text] if is_a_comment else [])
            code += "\n" * text.count("\n") if is_a_comment else text
        lines, stray = enumerate(code.split("\n"), 1), _stray_lines(cell)
        listing.lines.extend(
            (n, line.rstrip()) for n, line in lines if line.strip() and n not in stray
        )
    return listing


def _stray_lines(cell: str) -> set[int]:
    """The lines of texts that stand alone, and of calls outside any function, such as `print`."""
    tree = parse_cell(cell)
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.Expr))
    stray = (each for each in statements if each in tree.body or _is_a_text(each.value))
    return {n for each in stray for n in range(each.lineno, (each.end_lineno or 0) + 1)}


def _is_a_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


@lru_cache  # most students were given the same cells
def _words_in(*texts: str) -> frozenset[str]:
    return frozenset(map(plain, set(_WORD.findall(" ".join(texts)))))


class Anonymiser:
    """Masks each word that is in the name of anybody in the class, and not in the lesson."""

    def __init__(self, marks: Marks) -> None:
        self._records = {record.total.row.student: record for record in marks.records}
        names = [record.student.shown for record in marks.records]
        people = [Person([], record.student.name, "", [], []) for record in marks.records]
        for person in [*people, *(marks.register.roster.people if marks.register else [])]:
            names += [person.name, *names_of(person)]
        self._names = {word for word in _words_in(*names) if not _may_be_a_variable(word)}
        self._in_a_row = " ".join(self._names)

    def names_in(self, score: Score, listing: Listing) -> set[str]:
        record = self._records[score.row.student]
        works = (file.work for file in record.files if file.work)
        given = (source for work in works for number, source in work.code if number in work.given)
        usual = _words_in(*given, *dir(builtins), *keyword.kwlist) | _words_in(score.exercise)
        student = record.student
        # Twice over, so that annlee is found in leeann.
        own = " ".join(plain(each) * 2 for each in (student.name, student.id, student.roster_name))
        texts = [*(line for _, line in listing.lines), *_results_of(score)]
        # A platform may know Li Wu only as wuli.
        pairs = pairwise(map(plain, _WORD.findall(" ".join(texts))))
        paired = {word for a, b in pairs if self._names & {a + b, b + a} for word in (a, b)}
        parts = [each for each in _words_in(student.shown) if len(each) >= SHORTEST_PART]
        return {
            word
            for word in _words_in(*texts) - usual
            if word in self._names
            or word in paired
            or _has_a_part_of(word, own)
            or any(part in word for part in parts)
            or (len(word) >= TELLING_PART and word in self._in_a_row)
        }

    def mask_for(self, score: Score, listing: Listing) -> Callable[[str], str]:
        """A function that masks this code's names and comments, in any text that may quote it."""
        names = self.names_in(score, listing)

        def mask(text: str) -> str:
            text = retold(text)
            # A long line is quoted only in part.
            for start in (each[:QUOTED_START] for each in listing.comments if each.strip("# ")):
                text = re.sub(rf" *{re.escape(start)}[^`\n]*", "", text)
            return _WORD.sub(lambda m: IN_PLACE_OF_A_NAME if plain(m[0]) in names else m[0], text)

        return mask

    def lines_of(self, score: Score, listing: Listing) -> list[str]:
        mask = self.mask_for(score, listing._replace(comments=[]))
        return [f"{number:>2}  {mask(line)}" for number, line in listing.lines]


def _results_of(score: Score) -> list[str]:
    """The texts of an answer's result and error, which may hold a name from another cell."""
    if not (verdict := score.verdict):
        return []
    return [verdict.got or "", verdict.fault.summary if verdict.fault else ""]


def _has_a_part_of(word: str, name: str) -> bool:
    parts = [word[start : start + TELLING_PART] for start in range(len(word) - TELLING_PART + 1)]
    return len(word) >= SHORTEST_PART and any(part in name for part in parts or [word])


def _may_be_a_variable(word: str) -> bool:
    """Is it a single letter or a short number? The initial in Ann Y. Lee would mask every y."""
    return word.isascii() and (len(word) == 1 or (word.isdigit() and len(word) <= SHORTEST_PART))


def projector_page(marks: Marks, cache: Cache) -> bytes:
    assignment, anonymiser = marks.assignment, Anonymiser(marks)
    shows: list[Slide] = []
    for mistake in filter(_can_be_shown, commonest_first(_without_echoes(marks))):
        if mistake.example.lesson in marks.records[0].counted and len(shows) < MOST_MISTAKES:
            score, listing = _example_of(mistake, anonymiser, cache)
            # One cell may hold several answers.
            names = {score.exercise.partition(":")[0], *names_defined(score.answer)}
            has_code = assignment.shows_private_code or names.isdisjoint(assignment.private)
            slides = _slides(mistake, score, anonymiser.mask_for(score, listing), has_code)
            code = anonymiser.lines_of(score, listing) if has_code else []
            title = Message("slide_title", name=score.exercise, count=len(mistake.scores))
            shows.append(
                {"title": title, "slides": [{"code": code, "lit": []} | s for s in slides]}
            )
    nothing = {"words": Message("no_mistakes_to_show"), "code": [], "lit": [], "panels": []}
    return slide_show(shows or [{"title": "", "slides": [nothing]}], is_of_mistakes=True)


def _without_echoes(marks: Marks) -> list[SameMistake]:
    """The mistakes, less each part that fails with its whole exercise and so teaches no more."""
    failed = {score.row for mistake in marks.mistakes for score in mistake.scores}

    def is_an_echo(score: Score) -> bool:
        whole, is_a_part, _ = score.exercise.partition(":")
        return bool(is_a_part) and score.row._replace(exercise=whole) in failed

    return [replace(m, scores=list(filterfalse(is_an_echo, m.scores))) for m in marks.mistakes]


def _can_be_shown(mistake: SameMistake) -> bool:
    """Has it code of its own to show? A helper's mistake has the helper's slide."""
    return bool(mistake.example.answer) and mistake.example.mistake != "wrong_helper"


def _example_of(
    mistake: SameMistake, anonymiser: Anonymiser, cache: Cache
) -> tuple[Score, Listing]:
    scores = sorted(mistake.scores, key=lambda s: (not s.answer, s.is_hidden, len(s.answer)))
    candidates = [
        (score, Listing(*cache.get(partial(listing_of, score.answer), "listing", score.answer)))
        for score in scores[:CANDIDATES]
        if score.answer and score.is_hidden == scores[0].is_hidden
    ]
    return min(candidates, key=lambda each: len(anonymiser.names_in(*each)))


def _slides(
    mistake: SameMistake, score: Score, mask: Callable[[str], str], has_code: bool
) -> Iterator[Slide]:
    """The question, the failing case, and the cause. Whatever else it printed is left out."""
    verdict = score.verdict
    assert verdict
    case = [] if score.is_hidden else list(_case_of(verdict, mask))
    if score.is_hidden and not has_code:
        case = [{"text": Message("slide_is_private")}]
    yield {"words": Message("what_is_wrong"), "panels": [] if has_code else case}
    if score.is_hidden:
        yield {"words": Message("slide_hidden"), "panels": case}
    elif has_code:
        words = Message("slide_case", case=verdict.case) if verdict.case else verdict.message
        yield {"words": mask(words), "panels": case}
    # A diagnosis may quote the code, and the case.
    advice = verdict.diagnosis or (verdict.fault.advice if verdict.fault else "")
    cause = advice if has_code and not score.is_hidden else ""
    unknown = Message("slide_which_case" if score.is_hidden else "slide_no_cause")
    cause = cause or (mistake.title if verdict.mistake not in ("", *BROAD_KINDS) else unknown)
    yield {"words": mask(cause), "panels": case}


def _case_of(verdict: Verdict, mask: Callable[[str], str]) -> Iterator[Slide]:
    if verdict.call:
        yield {"text": mask(verdict.call)}
    for panel in verdict.panels:
        is_of_numbers = all(type(cell) is int for row in panel.grid for cell in row)
        if not any(mask(repr(row)) != repr(row) for row in panel.grid):
            yield panel_data(panel, is_of_numbers) | {"caption": mask(panel.caption)}
    is_pictured = verdict.panels and len(verdict.expected or "") > LONGEST_BESIDE_PICTURES
    if verdict.expected is not None and not is_pictured:
        for label, text in zip(labels_of(verdict), (verdict.expected, verdict.got), strict=True):
            yield {"caption": label, "text": mask(text or "")}
    if verdict.fault:
        yield {"text": mask(verdict.fault.summary)}
