"""Turns a cell into plain Python, line for line. Importing IPython for this would take too long."""

import ast
import re

_RUNS_ITS_BODY = ("time", "timeit", "capture", "prun")
_TIMED_LINE = re.compile(r"(\s*(?:[\w, ]+=\s*)?)%time\s+(.*)")
_NOT_PYTHON = re.compile(
    r"(\s*)(?:[%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?\??\s*|(?:pip3?|conda|cd|ls|cat|mkdir) +[^=(].*)"
)


def as_python(source: str) -> tuple[str, ast.Module]:
    """The cell without magics and shell lines, and its tree. Raises SyntaxError as Python does."""
    if magic := re.match(r"(\s*)%%(\w+).*", source):
        source = magic[1] + source[magic.end() :] if magic[2] in _RUNS_ITS_BODY else ""
    if source.lstrip().startswith(">>> "):
        source = re.sub(r"^(>>>|\.\.\.)( |$)", "", source, flags=re.MULTILINE)
    if indent := re.match(r"\n*([ \t]+)\S", source):
        source = re.sub(f"(?m)^{indent[1]}", "", source)
    lines = source.split("\n")
    while True:
        text = "\n".join(lines) + "\n"
        try:
            return text, ast.parse(text)
        except SyntaxError as error:
            # Only a line that Python refuses is changed, so `% 2` on a continued line is safe.
            index = min(error.lineno or 1, len(lines)) - 1
            if timed := _TIMED_LINE.fullmatch(lines[index]):
                lines[index] = timed[1] + timed[2]
            elif other := _NOT_PYTHON.fullmatch(lines[index]):
                while lines[index].endswith("\\") and index + 1 < len(lines):
                    lines[index] = f"{other[1]}pass"
                    index += 1
                lines[index] = f"{other[1]}pass"
            else:
                raise
