"""Keeps a run's files and students in the record, and gives them back with their verdicts."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.grade.cache import digest
from snake_lessons.teacher.grade.intake.attempts import File, file_as_data, file_from
from snake_lessons.teacher.grade.messages import Work
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.running.marking import Marked, marked_from

Graded = tuple[list[File], dict[int, Marked]]  # the verdicts are by the index of their file


def keep_names(database: Database, files: Sequence[File]) -> None:
    """Records whom each earlier name stands for. A name may change, but its id does not."""
    present = {str(file.student): file.student for file in files if file.fate != "ignored"}
    names = database.read("names")
    earlier = {*names, *(name for student in present.values() for name in student.other_names)}
    moved: dict[str, str] = {}
    for name in earlier - present.keys():
        heirs = [
            now
            for now, s in present.items()
            if name in s.other_names or (s.id and name.endswith(f"({s.id})"))
        ]
        moved |= {name: heirs[0]} if len(heirs) == 1 else {}
    names = {name: moved.get(now, now) for name, now in names.items()}
    database.write("names", names | moved | {name: name for name in present})


def keep_files(database: Database, files: Sequence[File], verdicts: Mapping[int, str]) -> None:
    """Record a run's files, with the keys of their `verdicts`. A hand-in outlasts its file."""
    known, new, rows = database.texts("hand_ins"), {}, {}
    for index, file in enumerate(files):
        row, key = file_as_data(file), file.work and digest(str(file.student), file.work)
        if file.work and key and key not in known:
            new[key] = {
                "file": row,
                "first_seen": str(datetime.now()),
                "work": file.work.with_files({}),
            }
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


def files_in(database: Database) -> Graded:
    rows, hand_ins, verdicts = map(database.read, ("files", "hand_ins", "verdicts"))
    files, marked = [], dict[int, Marked]()
    for index in range(len(rows)):
        row, hand_in, verdict = rows[str(index)]
        files.append(file_from(row, hand_in and Work(*hand_ins[hand_in]["work"])))
        try:
            marked |= {index: marked_from(verdicts[verdict])} if verdict else {}
        except KeyError as error:  # a field or a sentence that only another version has
            raise UserError("checked_by_another_version") from error
    return files, marked
