"""The marks in a solution notebook that say what students do not get."""

import difflib
import re
import unicodedata

from snake_lessons.locale import _
from snake_lessons.notebook.errors import UserError

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
STARTER = "### STARTER:"  # between them: a line that students get in place of the answer
SOLUTION_ONLY = "solution-only"  # a cell's tag
AUTHOR = "snake_lessons.author"  # only a teacher's own notebook imports it
FAILS_ON_PURPOSE = "raises-exception"  # Jupyter's tag
NEARLY = 0.88  # the likeness of a misspelt marker

# How nbgrader and otter, in any of its versions, mark what is not for students.
_BLOCK = r"""(BEGIN|END)[\s_-]*
    (SOLUTION|HIDDEN|MARK(ING)?[\s_-]*SCHEME|IGNORE|PROMPT|TESTS?|QUESTION|ASSIGNMENT)"""
_OTHERS_MARKS = re.compile(
    rf"""{_BLOCK}
    | \S.*\#\s*SOLUTION\b | \#\s*(HIDDEN|(HASHED\s+)?AUTOTEST)\b | \#\s*(IGNORE|SEED)\s*$
    | (?i: ^\W*{_BLOCK}(\s+(TESTS?|CONFIG))?\W*$ | \w.*\#\s*(solution|hidden)\s*$
         | ^\s*\#+\s*(hidden(\s+tests?)?|ignore|assignment\s+config)\W*$
         | ^\s*(\*\*|<strong>)solution:?(\*\*|</strong>)\W*\w )""",
    re.VERBOSE,
)
_ONLY_SAYS_SOLUTION = re.compile(r"\s*(#+|\*\*|<strong>)\W*solution\W*(</\w+>)?\W*", re.I)
_PRIVATE_TAG = re.compile(r"solution|otter.answer|remove.cell", re.IGNORECASE)


def placeholder_for(kind: str) -> list[str]:
    """The lines that stand where an answer is to go, in a cell of this kind."""
    if kind == "markdown":
        return [
            _("*Double-click here, replace this line with your answer, and press Shift+Enter.*")
        ]
    return (
        ["# " + _("Write your code in place of the three dots."), "..."] if kind == "code" else []
    )


def _looks_like_a_marker(line: str) -> bool:
    letters = "".join(line.upper().split())
    return "#BEGINSOLUTION" in letters or "#ENDSOLUTION" in letters


def has_a_marker(text: str) -> bool:
    """Does the text have a solution's marker, even one that is not quite right?"""
    return "BEGINSOLUTION" in "".join(text.upper().split())


def split_answer(source: str, placeholder: list[str]) -> tuple[str, str]:
    """The cell as a student gets it, and the cell with its answer but without the markers."""
    starter: list[str] = []
    answer: list[str] = []
    given: list[str] = []
    inside = False
    for line in source.split("\n"):
        if inside and line.lstrip().startswith(STARTER):
            given.append(line.replace(f"{STARTER} ", "").replace(STARTER, "").rstrip())
        elif not _looks_like_a_marker(line):
            answer.append(line)
            starter += [] if inside else [line]
        elif line.strip() != (END if inside else BEGIN):
            raise UserError(
                "unexpected_marker", expected=END if inside else BEGIN, found=line.strip()
            )
        else:
            if inside:
                usual = [line[: line.index("#")] + text for text in placeholder]
                starter += filter(None, given) if given else usual
            inside, given = not inside, []
    if inside:
        raise UserError("unclosed_marker", begin=BEGIN, end=END)
    return "\n".join(starter), "\n".join(answer)


def refuse_private_marks(text: str, has_markers: bool = False) -> None:
    """Stop if text for students has another tool's mark, or a misspelt one of ours."""
    for line in unicodedata.normalize("NFKC", text).split("\n"):
        words = f"### {line.upper().strip('#*=<!->` ')}"
        is_misspelt = difflib.get_close_matches(words, [BEGIN, END], 1, NEARLY)
        is_a_heading = _ONLY_SAYS_SOLUTION.fullmatch(line) and not has_markers  # of the whole cell
        if is_misspelt and not _ONLY_SAYS_SOLUTION.fullmatch(line):
            raise UserError("unexpected_marker", expected=is_misspelt[0], found=line.strip())
        if is_a_heading or _OTHERS_MARKS.search(line):
            kind = "hidden_tests" if "HIDDEN" in line.upper() else "private_mark"
            raise UserError(kind, found=line.strip()[:80])


def refuse_private_metadata(metadata: object, has_markers: bool) -> None:
    match metadata:
        case {"nbgrader": {"solution": True}} if not has_markers:
            raise UserError("nbgraders_answer")
        case {"tags": [*tags]}:
            for tag in filter(_PRIVATE_TAG.search, map(str, tags)):
                raise UserError("misspelt_tag", found=tag, expected=SOLUTION_ONLY)
