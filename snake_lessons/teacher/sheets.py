"""Reads CSV files as spreadsheets really save them, and writes CSV that is safe to open in one."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import UserError, encoding_of, explaining

MEGABYTE = 2**20
LARGEST_SHEET = 100 * MEGABYTE
LAST_HEADER_ROW = 20  # there may be notes above it
LONGEST_CELL = 30_000  # characters; Excel's limit is a little higher
MOST_EXAMPLES, LONGEST_EXAMPLE = 3, 30  # of the texts that show how an encoding reads
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .xls
_END_MARKS = "\0\x1a"  # padding, and the Ctrl+Z with which old Windows programs end a file
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")  # 3, -2.5, 2,5 or 1e3
# 1.234,5 or 1,234.5: one mark between the thousands, and another before the decimals.
_IN_THOUSANDS = re.compile(r"\d{1,3}((?P<gap>[., '])\d{3})+(?!(?P=gap))[.,]\d+")
# How a formula starts: - + = or @, narrow or wide, or else a tab or a carriage return.
_FORMULA = re.compile(r"[\s']*[-+=@\uff0b\uff0d\uff1d\uff20]|'*[\t\r]")

Row = list[str]


class Sheet(NamedTuple):
    """A CSV file's rows, as wide as the header, each with the number that a spreadsheet shows."""

    header: Row
    rows: list[tuple[int, Row]]
    separator: str = ","
    news: Sequence[str] = ()  # to tell the teacher: which encoding was taken, unless it is UTF-8
    code_page: str = ""  # that encoding, unless it is Unicode

    @property
    def titles(self) -> Row:
        return _titles(self.header)


def _titles(header: Row) -> Row:
    return [name.strip().lower() for name in header]


def read_sheet(
    path: Path, is_header: Callable[[Row, Row], bool], encoding: str | None = None
) -> Sheet | None:
    """Read a CSV file, trying each separator until one yields a header. If none does, return None.

    `is_header` is given a row's cells in lower case, and the next row.
    """
    text, encoding = text_of_a_file(path, encoding)
    code_page, news = "", []
    if not encoding.startswith("utf"):
        code_page = encoding
        cells = re.split(r'[\r\n\t",;]', text)
        news.append(about_the_encoding(path.name, encoding, cells, "--encoding"))
    csv.field_size_limit(LARGEST_SHEET)
    for separator in ",;\t|":
        rows = _rows(text, separator, skip_spaces=True)
        for index, (number, header) in enumerate(rows[:LAST_HEADER_ROW]):
            next_row = rows[index + 1][1] if index + 1 < len(rows) else []
            if is_header(_titles(header), next_row):
                # A cell keeps its spaces, unless the header shows that they only pad the file.
                header_with_spaces = dict(_rows(text, separator, skip_spaces=False)).get(number)
                is_padded = header_with_spaces != header
                body = _all_rows(path, text, separator, is_padded)[index + 1 :]
                return Sheet(*_of_one_width(path, header, body), separator, news, code_page)
    return None


def _all_rows(path: Path, text: str, separator: str, skip_spaces: bool) -> list[tuple[int, Row]]:
    """Read the rows, and raise if an unclosed quote swallows a line that is added at the end."""
    *rows, (number, last_row) = _rows(f"{text}\nend", separator, skip_spaces)
    if last_row != ["end"]:
        raise UserError("open_quote", path=path, number=number)
    return rows


def bytes_if_present(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def text_of_a_file(path: Path, given: str | None) -> tuple[str, str]:
    """Return a file's text and its encoding, which is guessed unless one is given."""
    with explaining("sheet_unreadable", path=path):
        if path.stat().st_size > LARGEST_SHEET:
            raise UserError("sheet_too_large", path=path, most=LARGEST_SHEET // MEGABYTE)
        content = path.read_bytes()
    if content.startswith(_WORKBOOK_STARTS):
        raise UserError("workbook", path=path)
    encoding = encoding_of(content, given)
    try:
        return content.decode(encoding).lstrip("\ufeff").rstrip(_END_MARKS), encoding
    except UnicodeError as error:
        raise UserError("wrong_encoding", path=path, encoding=encoding) from error


def about_the_encoding(what: str, encoding: str, texts: Iterable[str], option: str) -> str:
    """Say which encoding was taken, with examples by which a person can tell at a glance."""
    examples = list(
        dict.fromkeys(text.strip()[:LONGEST_EXAMPLE] for text in texts if not text.isascii())
    )
    kind = "encoding_with_examples" if examples else "encoding_taken"
    return Message(
        kind,
        what=what,
        encoding=encoding,
        examples="; ".join(examples[:MOST_EXAMPLES]),
        option=option,
    )


def _rows(text: str, separator: str, skip_spaces: bool) -> list[tuple[int, Row]]:
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=separator, skipinitialspace=skip_spaces)
    return [(number, row) for number, row in enumerate(reader, 1) if "".join(row).strip()]


def _of_one_width(
    path: Path, header: Row, rows: list[tuple[int, Row]]
) -> tuple[Row, list[tuple[int, Row]]]:
    """Pad or trim all rows to the last column in use. Raise if one is longer than the header."""

    def width_of(row: Row) -> int:
        return max(index + 1 for index, cell in enumerate(row) if cell.strip())

    width = max(map(width_of, [header, *(row for _, row in rows)]))
    for number, row in rows:
        if width_of(row) > len(header):
            raise UserError("row_too_long", path=path, number=number)
    return header[:width], [(number, (row + [""] * width)[:width]) for number, row in rows]


def _in_plain_signs(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("'")
    return text.replace("。", ".").replace("\u2212", "-")


def may_be_thousands(text: str) -> bool:
    """Say whether a number has two readings, as 1,250 has. `number_in` takes the smaller."""
    return bool(re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", _in_plain_signs(text)))


def number_in(text: str) -> float | None:
    """Read a number as people type it, with a decimal comma or wide digits too."""
    text = _in_plain_signs(text)
    if grouped := _IN_THOUSANDS.fullmatch(text):
        text = text.replace(grouped["gap"], "")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def number_text(number: float) -> str:
    return f"{number:.4f}".rstrip("0").rstrip(".")


def normalised_cell(text: str) -> str:
    """Normalise a cell, so that a save by a spreadsheet is no edit: "2,50" becomes "2.5"."""
    return " ".join(text.split()) if (number := number_in(text)) is None else number_text(number)


def _as_text(value: object) -> str:
    """A value for a cell, with an apostrophe before anything that might pass for a formula."""
    if value is None:
        return ""
    if isinstance(value, int | float):
        return number_text(value)
    text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", str(value))[:LONGEST_CELL]
    is_harmless = text == "-" or _NUMBER.fullmatch(text)
    return f"'{text}" if _FORMULA.match(text) and not is_harmless else text


def as_typed(text: str) -> str:
    """A cell without the apostrophe that kept it from being taken for a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def sheet_bytes(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    """Write a sheet in which text stays text. It has the byte-order mark that Excel needs."""
    text = sheet_text(([_as_text(value) for value in row] for row in rows), separator)
    return text.encode("utf-8-sig", errors="replace")


def sheet_text(rows: Iterable[Row], separator: str = ",") -> str:
    """Write cells as CSV, just as they are given."""

    def quoted(cell: str) -> str:
        # Excel splits at semicolons in some countries, which would expose a formula after one.
        return '"' + cell.replace('"', '""') + '"' if re.search('[",;\t|\r\n]', cell) else cell

    return "".join(separator.join(map(quoted, row)) + "\r\n" for row in rows)
