"""Reads CSV as spreadsheets really save it, and writes it so that text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from snake_lessons.workspace.errors import UserError, explaining
from snake_lessons.workspace.storage import decoded

LARGEST_SHEET = 100 * 2**20
LONGEST_CELL = 30_000  # Excel's limit is a little higher
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_FORMULA = re.compile(r"[\s']*[-+=@\uff0b\uff0d\uff1d\uff20]|'*[\t\r]")

Row = list[str]


class Sheet(NamedTuple):
    """Rows are as wide as the header, and each has the number that a spreadsheet shows."""

    header: Row
    rows: list[tuple[int, Row]]
    separator: str


def read_sheet(path: Path, is_header: Callable[[Row, Row], bool]) -> Sheet | None:
    """`is_header` is given a row and the next. None if no separator yields such a row."""
    with explaining("sheet_unreadable", path=path):
        if path.stat().st_size > LARGEST_SHEET:
            raise UserError("sheet_too_large", path=path, most=LARGEST_SHEET // 2**20)
        content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError("workbook", path=path)
    text = decoded(content).lstrip("\ufeff").rstrip("\0\x1a")
    csv.field_size_limit(LARGEST_SHEET)
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = [(number, row) for number, row in enumerate(reader, 1) if "".join(row).strip()]
        for index, (_, row) in enumerate(rows[:20]):
            header = [name.strip() for name in row]
            if is_header(header, rows[index + 1][1] if index + 1 < len(rows) else []):
                _refuse_open_quote(path, text, separator)
                return _sheet(path, header, rows[index + 1 :], separator)
    return None


def _refuse_open_quote(path: Path, text: str, separator: str) -> None:
    """It would swallow every row after it."""
    rows = list(csv.reader(io.StringIO(f"{text}\nend"), delimiter=separator, skipinitialspace=True))
    if rows[-1] != ["end"]:
        raise UserError("open_quote", path=path, number=len(rows))


def _sheet(path: Path, header: Row, rows: list[tuple[int, Row]], separator: str) -> Sheet:
    def width_of(row: Row) -> int:
        return max(index + 1 for index, cell in enumerate(row) if cell.strip())

    width = max(map(width_of, [header, *(row for _, row in rows)]))
    for number, row in rows:
        if width_of(row) > len(header):
            raise UserError("row_too_long", path=path, number=number)
    padded = [(number, (row + [""] * width)[:width]) for number, row in rows]
    return Sheet(header[:width], padded, separator)


def number_in(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("'").replace("。", ".")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def number_text(number: float) -> str:
    return f"{number:.4f}".rstrip("0").rstrip(".")


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return number_text(value)
    text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", str(value))[:LONGEST_CELL]
    is_harmless = text == "-" or _NUMBER.fullmatch(text)
    return f"'{text}" if _FORMULA.match(text) and not is_harmless else text


def as_typed(text: str) -> str:
    """Without the apostrophe that kept it from being taken for a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def sheet_bytes(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs."""
    file = io.StringIO()
    # Excel splits at semicolons in some countries, which would expose a formula after one.
    for row in rows:
        cells = [_as_text(value) for value in row]
        quoted = [
            '"' + c.replace('"', '""') + '"' if re.search('[",;\t|\r\n]', c) else c for c in cells
        ]
        file.write(separator.join(quoted) + "\r\n")
    return file.getvalue().encode("utf-8-sig", errors="replace")
