"""marks.db: the SQLite *record* of one assignment, from which every sheet and page is written.

The table `entries` holds what people have typed. Every other table is a dictionary of JSON values.
"The record" in docs/architecture.md says what each one holds.
"""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from snake_lessons.notebook.storage import UserError, explaining
from snake_lessons.teacher.grade import digest
from snake_lessons.teacher.grade.intake.attempts import File, file_as_data, file_from
from snake_lessons.teacher.grade.protocol import Work
from snake_lessons.teacher.grade.record import (
    Entry,
    Row,
    Rubric,
    rubrics_of,
    scored,
    value_to_store,
)
from snake_lessons.teacher.grade.running.answers import Marked, marked_from

FILE_NAME = "marks.db"
FORMAT = 1
LONGEST_WAIT = 120  # seconds, for another run to finish writing
_APPLICATION = int.from_bytes(b"Snak")  # marks the file as ours, in SQLite's header
_TABLES = (
    "assignment", "names", "files", "hand_ins", "verdicts",
    "mistakes", "sheet_rows", "published", "cache",
)  # fmt: skip
# The columns of `entries`, in the order of Entry's fields.
_ENTRY = 'student, exercise, lessons, "column", value, marker, key, seen, version, most, encoding'
_SCHEMA = f"""
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT};
    BEGIN;
    CREATE TABLE entries (number INTEGER PRIMARY KEY, time DEFAULT CURRENT_TIMESTAMP, {_ENTRY});
    {"".join(f"CREATE TABLE {name} (key TEXT PRIMARY KEY, value TEXT);" for name in _TABLES)}
    COMMIT;
"""
_WRITE_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
Graded = tuple[list[File], dict[int, Marked]]  # the verdicts are by the index of their file


class Database:
    """An open marks.db. Nothing that is written is saved until `commit` is called."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.commit = connection.commit

    def texts(self, table: str) -> dict[str, str]:
        return dict(self._connection.execute(f"SELECT key, value FROM {table} ORDER BY rowid"))

    def read(self, table: str) -> dict[str, Any]:
        return {key: json.loads(text) for key, text in self.texts(table).items()}

    def write(self, table: str, values: Mapping[str, Any], *, only: bool = False) -> None:
        self.write_texts(table, {key: json.dumps(values[key]) for key in values}, only=only)

    def write_texts(self, table: str, texts: Mapping[str, str], *, only: bool = False) -> None:
        """Add or replace these keys. With `only`, remove all others."""
        old = self.texts(table)
        changed = [(key, text) for key, text in texts.items() if old.get(key) != text]
        self._connection.executemany(f"REPLACE INTO {table} VALUES (?, ?)", changed)
        if only:
            gone = [[key] for key in old if key not in texts]
            self._connection.executemany(f"DELETE FROM {table} WHERE key = ?", gone)

    def entries(self) -> list[Entry]:
        """All entries in order, under their students' present names, with ticks added up."""
        entries = self._stored_entries()
        rubrics = rubrics_of(self.read("assignment"), entries)
        return [scored(entry, rubrics) for entry in entries]

    def rubrics(self) -> Mapping[str, Rubric]:
        return rubrics_of(self.read("assignment"), self._stored_entries())

    def _stored_entries(self) -> list[Entry]:
        names = self.read("names")
        query = f"SELECT {_ENTRY}, number, time FROM entries ORDER BY number"
        rows = self._connection.execute(query)
        return [
            Entry(Row(names.get(student, student), exercise, lessons), *rest)
            for student, exercise, lessons, *rest in rows
        ]

    def enter(self, entries: Iterable[Entry]) -> None:
        """Add entries. None is ever altered or deleted, so the record is also a history."""
        names = [column.strip('"') for column in _ENTRY.split(", ")]
        places = ", ".join(f":{name}" for name in names)
        rows = [e._asdict() | e.row._asdict() | {"value": value_to_store(e)} for e in entries]
        self._connection.executemany(f"INSERT INTO entries ({_ENTRY}) VALUES ({places})", rows)


@contextmanager
def opened(out: Path, *, create: bool = False) -> Iterator[Database]:
    """Open and lock a folder's record. With none, `create` one or use an empty one in memory."""
    path = out / FILE_NAME
    try:
        if create and not path.exists():
            _create(path)
        place = path if path.exists() else ":memory:"
        connection = sqlite3.connect(place, timeout=LONGEST_WAIT, isolation_level=None)
        with closing(connection), explaining("cannot_write_results", out=out):
            if place != path:
                connection.executescript(_SCHEMA)
            connection.execute("BEGIN EXCLUSIVE")
            # The lock must outlast the commit, while the sheets and pages are replaced.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            _check_integrity(connection, path)
            yield Database(connection)
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(_WRITE_ERRORS):
            raise UserError(
                "cannot_write_results", out=out, cause=f"{FILE_NAME} ({error})"
            ) from error
        kind = "record_in_use" if name == "SQLITE_BUSY" else "record_damaged"
        raise UserError(kind, path=path, cause=error) from error


def refuse_unless_graded(out: Path) -> None:
    if not (out / FILE_NAME).is_file():
        raise UserError("no_record", out=out)


def _create(path: Path) -> None:
    """Make marks.db whole or not at all, so that an empty one is always a damaged one."""
    scratch = path.with_name(f".{secrets.token_hex(16)}.part")
    with explaining("cannot_write_results", out=path.parent):
        try:
            with closing(sqlite3.connect(scratch)) as connection:
                connection.executescript(_SCHEMA)
            with suppress(FileExistsError):  # another run came first
                if not path.exists():
                    scratch.rename(path)
        finally:
            scratch.unlink(missing_ok=True)


def _check_integrity(connection: sqlite3.Connection, path: Path) -> None:
    def pragma(name: str) -> Any:
        return connection.execute(f"PRAGMA {name}").fetchone()[0]

    if pragma("user_version") > FORMAT:
        raise UserError("review_too_new", place=path)
    if pragma("application_id") != _APPLICATION:
        raise UserError("record_damaged", path=path, cause="application_id")
    if (result := pragma("integrity_check(1)")) != "ok":
        raise UserError("record_damaged", path=path, cause=" ".join(result.split()))


def keep_names(database: Database, files: Sequence[File]) -> None:
    """Record each student's present name under all their earlier ones, so that entries follow.

    If "Ann Lee (41)" becomes "Ann Ng (41)", the id shows that she is the same student.
    """
    present = {str(file.student): file.student for file in files if file.fate != "ignored"}
    names = database.read("names")
    earlier = {*names, *(name for student in present.values() for name in student.other_names)}
    moved: dict[str, str] = {}
    for name in earlier - present.keys():
        candidates = [
            now
            for now, student in present.items()
            if name in student.other_names or (student.id and name.endswith(f"({student.id})"))
        ]
        if len(candidates) == 1:
            moved[name] = candidates[0]
    names = {name: moved.get(now, now) for name, now in names.items()}
    database.write("names", names | moved | {name: name for name in present})


def keep_files(database: Database, files: Sequence[File], verdicts: Mapping[int, str]) -> None:
    """Replace the list of files, with their `verdicts`' keys. Earlier runs' work is kept."""
    known = database.texts("hand_ins")
    new, rows = {}, {}
    for index, file in enumerate(files):
        row, key = file_as_data(file), None
        if file.work:
            key = digest(str(file.student), file.work)
            if key not in known:
                work = file.work.with_files({})
                new[key] = {"file": row, "first_seen": str(datetime.now()), "work": work}
        rows[str(index)] = [row, key, verdicts.get(index)]
    database.write("hand_ins", new)
    database.write("files", rows, only=True)
    database.write("published", {"graded": str(datetime.now())})


def answers_in(database: Database) -> Iterator[str]:
    """The text of every answer that was ever graded here."""
    for hand_in in database.read("hand_ins").values():
        yield from Work(*hand_in["work"]).written.values()
    for verdicts in database.read("verdicts").values():
        yield from (code for _, code, *_ in verdicts["answers"].values())
        yield from (each["code"] for each in verdicts.get("tryouts", {}).values())


def files_in(database: Database) -> Graded:
    """Read back the last run's files, and the verdicts on those that were graded."""
    rows, hand_ins, verdicts = map(database.read, ("files", "hand_ins", "verdicts"))
    files, marked = [], dict[int, Marked]()
    for index in range(len(rows)):
        row, hand_in, verdict = rows[str(index)]
        files.append(file_from(row, hand_in and Work(*hand_ins[hand_in]["work"])))
        try:
            if verdict:
                marked[index] = marked_from(verdicts[verdict])
        except KeyError as error:  # a field or a sentence that only another version has
            raise UserError("checked_by_another_version") from error
    return files, marked
