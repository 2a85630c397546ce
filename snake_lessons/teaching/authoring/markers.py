"""The marks in a solution notebook that say what students do not get."""

from snake_lessons.locale import _
from snake_lessons.workspace.errors import UserError

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
STARTER = "### STARTER:"  # between them: a line that students get in place of the answer
SOLUTION_ONLY = "solution-only"  # a cell's tag
AUTHOR = "snake_lessons.author"  # only a teacher's own notebook imports it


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
