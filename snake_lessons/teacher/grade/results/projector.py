"""Makes projector.html: slides of the commonest mistakes, each with one student's real answer.

Start at `projector_page`. Three separate things are kept off the slides:

- Who wrote the answer. `listing_of` drops comments, docstrings and prints outside any function,
  and `Anonymiser` replaces each word that may be a student's name with "anon".
- A *hidden* case, which is one of a teacher's secret tests. See `_hidden_case_slides`.
- The code of a *private* exercise, which is one that the teacher wrote, unless `grade` was given
  --private-code. See `_may_show_code`.
"""

import ast
import builtins
import keyword
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from snake_lessons.engine.source import names_defined, parse_cell
from snake_lessons.engine.verdict import Verdict, labels_of
from snake_lessons.locale import Message, retold
from snake_lessons.locale.kinds import BROAD_KINDS
from snake_lessons.teacher.grade import Cache
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.record.assignment import Assignment
from snake_lessons.teacher.grade.results import Score, StudentResult
from snake_lessons.teacher.grade.results.roster import Person, names_of, plain
from snake_lessons.teacher.grade.results.totals import Marks, SameMistake, commonest_first
from snake_lessons.teacher.pages import panel_data, slide_show

FILE_NAME = "projector.html"
MOST_MISTAKES = 9  # one for each number key
CANDIDATES = 3  # of this many shortest answers, the one with the fewest names in it is shown
LONGEST_BESIDE_PICTURES = 40  # characters. A longer result would only repeat the pictured board

Slide = dict[str, Any]
Mask = Callable[[str], str]
IN_PLACE_OF_A_NAME = "anon"
SHORTEST_PART = 3  # letters, for a name to be looked for inside other words: ann in annsboard
TELLING_PART = 5  # letters in a row that a word must share with a name: quent in quentinho
QUOTED_START = 6  # characters by which a message's quotation of a comment is found: "# sorr"
# In code that does not parse, any # starts a comment, except in a string that can hold no words.
_HASH = re.compile(
    r"""
      (?<=[\s(\[{,=:]) (?P<harmless> (?P<quote>["']) \# (
          [0-9a-fA-F]{3} | [0-9a-fA-F]{6}   # a colour: "#ff0000"
        | [#.*\ ]*                          # a wall or a board's row: "#" or "# . #"
      ) (?P=quote) )
    | (?P<comment> \#.* )
    """,
    re.VERBOSE,
)
# Each part of ann_lee, annLee and ann2 is a word.
_WORD = re.compile(
    r"""
      [\u2e80-\u9fff]                       # one Chinese or Japanese character
    | [A-Z]+(?![a-z])                       # a run of capitals: OKAFOR
    | [^\W\d_] [^\W\d_A-Z\u2e80-\u9fff]*    # any letter, and then small letters: Lee
    | \d+                                   # a number
    """,
    re.VERBOSE,
)


class Listing(NamedTuple):
    """An answer's code, split into the lines to show and the comments to hide."""

    lines: list[tuple[int, str]]  # numbered as in their cell, which a diagnosis refers to
    comments: list[str]


def listing_of(answer: str) -> Listing:
    """Split code into its lines and its comments. Pygments does so, even if it is not valid."""
    from pygments.lexers.python import PythonLexer  # most runs find their listings in the cache
    from pygments.token import Comment, String, is_token_subtype

    listing = Listing([], [])
    for cell in answer.replace("\r", "").split("\f"):  # a form feed separates the cells
        code, is_valid = "", bool(parse_cell(cell).body)
        if not is_valid:  # after an open quote, Pygments takes a comment for a string
            listing.comments.extend(m["comment"] for m in _HASH.finditer(cell) if m["comment"])
            cell = _HASH.sub(lambda m: m["harmless"] or "", cell)
        stray = _stray_lines(cell)
        for kind, text in PythonLexer(stripnl=False).get_tokens(cell):
            # To Pygments, a long string that begins a line is a docstring, even inside a call.
            is_a_docstring = kind is String.Doc and (not is_valid or code.count("\n") + 1 in stray)
            if is_token_subtype(kind, Comment) or is_a_docstring:
                listing.comments.append(text)
                code += "\n" * text.count("\n")  # to keep the line numbers
            else:
                code += text
        for number, line in enumerate(code.split("\n"), 1):
            if line.strip() and number not in stray:
                listing.lines.append((number, line.rstrip()))
    return listing


def _stray_lines(cell: str) -> set[int]:
    """Return the line numbers of strings that stand alone, and of the cell's own expressions."""
    tree = parse_cell(cell)
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.Expr))
    stray = (each for each in statements if each in tree.body or _is_a_text(each.value))
    return {n for each in stray for n in range(each.lineno, (each.end_lineno or 0) + 1)}


def _is_a_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


@lru_cache  # most students were given the same cells
def _words_in(*texts: str) -> frozenset[str]:
    """Return the texts' words, in lower case and without accents."""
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
        self._all_names = " ".join(self._names)

    def names_in(self, score: Score, listing: Listing) -> set[str]:
        """Return the words in an answer, and in its results, that may be a student's name."""
        record = self._records[score.row.student]
        texts = [*(line for _, line in listing.lines), *_results_of(score)]
        split_names = self._split_names(" ".join(texts))
        return {
            word
            for word in _words_in(*texts) - _ordinary_words(record, score.exercise)
            if word in self._names
            or word in split_names
            or self._is_inside_a_name(word)
            or _resembles_the_author(word, record.student)
        }

    def _split_names(self, text: str) -> set[str]:
        """Find pairs of words that join to make a name. Canvas knows Li Wu only as wuli."""
        pairs = pairwise(map(plain, _WORD.findall(text)))
        return {word for a, b in pairs if self._names & {a + b, b + a} for word in (a, b)}

    def _is_inside_a_name(self, word: str) -> bool:
        """Say whether a long word is part of anybody's name, as quentin is of zhangquentin."""
        return len(word) >= TELLING_PART and word in self._all_names

    def mask_for(self, score: Score, listing: Listing, comments: Sequence[str] = ()) -> Mask:
        """Return a function that hides this answer's names, and these comments, in any text."""
        names = self.names_in(score, listing)

        def mask(text: str) -> str:
            text = retold(text)  # in the teacher's language
            for comment in comments:
                if comment.strip("# "):
                    # A message may quote only the start of a comment, up to a closing backtick.
                    text = re.sub(rf" *{re.escape(comment[:QUOTED_START])}[^`\n]*", "", text)
            return _WORD.sub(lambda m: IN_PLACE_OF_A_NAME if plain(m[0]) in names else m[0], text)

        return mask


def _results_of(score: Score) -> list[str]:
    """The texts of an answer's result and error, which may hold a name from another cell."""
    if not (verdict := score.verdict):
        return []
    return [verdict.got or "", verdict.fault.summary if verdict.fault else ""]


def _ordinary_words(record: StudentResult, exercise: str) -> frozenset[str]:
    """Return the words that are never masked: Python's, and those in the lesson's own cells."""
    works = (file.work for file in record.files if file.work)
    given = (source for work in works for number, source in work.code if number in work.given)
    return _words_in(*given, *dir(builtins), *keyword.kwlist) | _words_in(exercise)


def _resembles_the_author(word: str, author: Student) -> bool:
    """Say whether a word contains one of the author's names, or shares a piece with them."""
    if any(name in word for name in _words_in(author.shown) if len(name) >= SHORTEST_PART):
        return True  # annsboard, by Ann Lee
    # Each name is doubled, so that annlee is found in leeannleeann.
    names = " ".join(plain(name) * 2 for name in (author.name, author.id, author.roster_name))
    if len(word) < TELLING_PART:
        return len(word) >= SHORTEST_PART and word in names  # lee, by leeann
    starts = range(len(word) - TELLING_PART + 1)
    return any(word[start : start + TELLING_PART] in names for start in starts)


def _may_be_a_variable(word: str) -> bool:
    """Is it a single letter or a short number? The initial in Ann Y. Lee would mask every y."""
    return word.isascii() and (len(word) == 1 or (word.isdigit() and len(word) <= SHORTEST_PART))


def projector_page(marks: Marks, cache: Cache) -> bytes:
    anonymiser, counted = Anonymiser(marks), marks.records[0].counted
    mistakes = commonest_first(_without_repeated_parts(marks))
    mistakes = [m for m in mistakes if _can_be_shown(m) and m.example.lesson in counted]
    shows: list[Slide] = []
    for mistake in mistakes[:MOST_MISTAKES]:
        score, listing = _example_of(mistake, anonymiser, cache)
        hide_names = anonymiser.mask_for(score, listing)
        mask = anonymiser.mask_for(score, listing, listing.comments)  # a sentence may quote one
        has_code = _may_show_code(score, marks.assignment)
        assert score.verdict
        if score.is_hidden:
            slides = _hidden_case_slides(mistake, score.verdict, mask, has_code)
        else:
            case = list(_case_of(score.verdict, hide_names))
            slides = _public_case_slides(mistake, score.verdict, case, mask, has_code)
        code = [f"{n:>2}  {hide_names(line)}" for n, line in listing.lines] if has_code else []
        title = Message("slide_title", name=score.exercise, count=len(mistake.scores))
        shows.append({"title": title, "slides": [{"code": code, "lit": []} | s for s in slides]})
    nothing = {"words": Message("no_mistakes_to_show"), "code": [], "lit": [], "panels": []}
    return slide_show(shows or [{"title": "", "slides": [nothing]}], is_of_mistakes=True)


def _may_show_code(score: Score, assignment: Assignment) -> bool:
    """Say whether an answer's cells may be shown. They may hold other, private answers too."""
    names = {score.exercise.partition(":")[0], *names_defined(score.answer)}
    return assignment.shows_private_code or names.isdisjoint(assignment.private)


def _without_repeated_parts(marks: Marks) -> list[SameMistake]:
    """Drop each failure of a part, such as "size: Below zero", if "size" itself failed too."""
    failed = {score.row for mistake in marks.mistakes for score in mistake.scores}

    def is_a_repeat(score: Score) -> bool:
        exercise, colon, _ = score.exercise.partition(":")
        return bool(colon) and score.row._replace(exercise=exercise) in failed

    return [replace(m, scores=[s for s in m.scores if not is_a_repeat(s)]) for m in marks.mistakes]


def _can_be_shown(mistake: SameMistake) -> bool:
    """Has it code of its own to show? A helper's mistake has the helper's slide."""
    return bool(mistake.example.answer) and mistake.example.mistake != "wrong_helper"


def _example_of(
    mistake: SameMistake, anonymiser: Anonymiser, cache: Cache
) -> tuple[Score, Listing]:
    """Choose the answer to show: a short one with few names, that fails a public case if any do."""
    scores = sorted(mistake.scores, key=lambda s: (not s.answer, s.is_hidden, len(s.answer)))
    candidates = [
        (score, Listing(*cache.get(partial(listing_of, score.answer), "listing", score.answer)))
        for score in scores[:CANDIDATES]
        if score.answer and score.is_hidden == scores[0].is_hidden
    ]
    return min(candidates, key=lambda each: len(anonymiser.names_in(*each)))


def _hidden_case_slides(
    mistake: SameMistake, verdict: Verdict, mask: Mask, has_code: bool
) -> list[Slide]:
    """Ask what is wrong, and name the kind of mistake. The diagnosis would quote the case."""
    panels = [] if has_code else [{"text": Message("slide_is_private")}]
    cause = mistake.title if _has_a_known_cause(verdict) else Message("slide_which_case")
    words = [Message("what_is_wrong"), Message("slide_hidden"), mask(cause)]
    return [{"words": each, "panels": panels} for each in words]


def _public_case_slides(
    mistake: SameMistake, verdict: Verdict, case: list[Slide], mask: Mask, has_code: bool
) -> list[Slide]:
    """Ask what is wrong, show the failing case, and give the cause."""
    cause = mistake.title if _has_a_known_cause(verdict) else Message("slide_no_cause")
    if not has_code:  # so there is no diagnosis either, since it may quote the code
        return [{"words": each, "panels": case} for each in (Message("what_is_wrong"), mask(cause))]
    about_the_case = Message("slide_case", case=verdict.case) if verdict.case else verdict.message
    diagnosis = verdict.diagnosis or (verdict.fault.advice if verdict.fault else "")
    return [
        {"words": Message("what_is_wrong"), "panels": []},
        {"words": mask(about_the_case), "panels": case},
        {"words": mask(diagnosis or cause), "panels": case},
    ]


def _has_a_known_cause(verdict: Verdict) -> bool:
    return verdict.mistake not in ("", *BROAD_KINDS)


def _case_of(verdict: Verdict, mask: Mask) -> Iterator[Slide]:
    """Yield the call, its boards, both results and any error. What it printed is left out."""
    if verdict.call:
        yield {"text": mask(verdict.call)}
    for panel in verdict.panels:
        is_of_numbers = all(type(cell) is int for row in panel.grid for cell in row)
        has_a_name = any(mask(repr(row)) != repr(row) for row in panel.grid)
        if not has_a_name:
            yield panel_data(panel, is_of_numbers) | {"caption": mask(panel.caption)}
    is_pictured = verdict.panels and len(verdict.expected or "") > LONGEST_BESIDE_PICTURES
    if verdict.expected is not None and not is_pictured:
        for label, text in zip(labels_of(verdict), (verdict.expected, verdict.got), strict=True):
            yield {"caption": label, "text": mask(text or "")}
    if verdict.fault:
        yield {"text": mask(verdict.fault.summary)}
