"""Works out who handed in each file, from the names that platforms and people give them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from snake_lessons.teaching.grading.intake.files import is_zip_name

_PLATFORMS = {
    "Moodle": re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_"),
    "Blackboard": re.compile(r"(?P<name>.+?_.+?)_attempt_(?P<attempt>\d{4}(-\d\d){5})"),
    "Canvas": re.compile(
        r"(?P<name>.*?)(?P<late>_late)?_(?P<id>\d+)_((?P<attempt>\d+)_.*\.\w+|(link|text)\.html)$",
        re.IGNORECASE,
    ),
}
_WRAPPER = re.compile(r"submitted|submissions( ?\(\d+\))?", re.IGNORECASE)
# What may follow a lesson's own name on a copy of it.
_COPY = r"([\s\d()_-]|copy|副本|(?P<label>new version|before reset))*"

Parts = tuple[str, ...]


@dataclass(frozen=True, order=True)
class Student:
    name: str
    id: str = ""
    platform: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})".strip() if self.id else self.name


class Owner(NamedTuple):
    student: Student
    attempt: float = 0  # a later one is higher
    late: bool = False


def _stem(name: str) -> str:
    return re.sub(r"(\.(ipynb|txt|json|zip|html?|pdf|py|rar|7z))+$", "", name, flags=re.I) or name


def _named_by(platform: str, name: str) -> Owner | None:
    if not (match := _PLATFORMS[platform].match(name)):
        return None
    found = match.groupdict()
    attempt = int((found.get("attempt") or "0").replace("-", "")[:30])
    student = Student(found["name"], found.get("id", ""), platform)
    return Owner(student, attempt, bool(found.get("late")))


def _canvas_folders(files: Sequence[Parts]) -> set[Parts]:
    """Canvas's pattern also fits `snake_2026_12_food.ipynb`, so it takes several people's."""
    ids: dict[Parts, set[tuple[str, str]]] = defaultdict(set)
    for parts in files:
        for depth, name in enumerate(parts):
            if owner := _named_by("Canvas", name):
                ids[parts[:depth]].add((owner.student.name, owner.student.id))
    return {
        folder
        for folder, people in ids.items()
        if min(len(set(each)) for each in zip(*people, strict=True)) > 1
    }


def _wrappers(files: Sequence[Parts], root: str, own_name: re.Pattern[str]) -> int:
    """How many outer folders or zips only wrap the class, as when a folder is zipped."""
    depth = wrappers = 0
    while len(tops := {parts[depth] for parts in files if len(parts) > depth + 1}) == 1:
        [top] = tops
        below = [parts[depth + 1 :] for parts in files if len(parts) > depth + 1]
        people = {parts[0] for parts in below if len(parts) > 1 or _is_personal(parts[0], own_name)}
        is_alone = not any(len(parts) == depth + 1 and ".ipynb" in parts[-1] for parts in files)
        repeats_the_zip = is_zip_name(root) and _stem(top) == _stem(root)
        is_packaging = is_alone and (is_zip_name(top) or repeats_the_zip)
        if _WRAPPER.fullmatch(_stem(top)) or (is_packaging and len(people) > 1):
            wrappers = depth + 1
        elif not is_packaging:
            break
        depth, root = depth + 1, top
    return wrappers


def _is_personal(name: str, own_name: re.Pattern[str]) -> bool:
    return ".ipynb" in name and not own_name.fullmatch(_stem(name))


def owners_of(
    files: Sequence[Parts], others: Sequence[Parts], root: str, lessons: Iterable[str]
) -> dict[Parts, Owner]:
    """`root` names what holds the files. `others` get an owner, but say nothing of the layout."""
    any_lesson = "|".join(map(re.escape, lessons))
    own_name = re.compile(f"(copy of )?({any_lesson}){_COPY}", re.IGNORECASE)
    lesson_at_the_end = re.compile(rf"(?<=[^\s_-])[\s_-]+({any_lesson})$", re.IGNORECASE)
    skipped = _wrappers(files, root, own_name)
    canvas = _canvas_folders(files)
    loose = [own_name.fullmatch(_stem(p[-1])) for p in files if len(p) == skipped + 1]
    copies = Counter(match[2].lower() for match in loose if match and not match["label"])

    def owner_of(parts: Parts) -> Owner:
        for depth, name in enumerate(parts):
            is_a_file = depth == len(parts) - 1 or is_zip_name(name)
            might_be_canvas = is_a_file and (depth <= skipped or parts[:depth] in canvas)
            for platform in _PLATFORMS:
                if (platform != "Canvas" or might_be_canvas) and (
                    owner := _named_by(platform, name)
                ):
                    return owner
        if len(parts) > skipped + 1:
            top = parts[skipped]
            return Owner(Student(_stem(top) if is_zip_name(top) else top))
        # A loose file that still has its lesson's name says nothing, unless there are several.
        match = own_name.fullmatch(_stem(parts[-1]))
        if match and copies[match[2].lower()] <= 1:
            return Owner(Student(_stem(root)))
        return Owner(Student(lesson_at_the_end.sub("", _stem(parts[-1]))))

    owners = {parts: owner_of(parts) for parts in [*files, *others]}
    if by_platform := next(filter(None, (_named_by(each, root) for each in _PLATFORMS)), None):
        is_one_students = not any(owner.student.platform for owner in owners.values())
        if is_one_students and (by_platform.student.platform != "Canvas" or copies):
            owners = dict.fromkeys(owners, by_platform)
    return _with_blackboard_users(owners)


def _with_blackboard_users(owners: dict[Parts, Owner]) -> dict[Parts, Owner]:
    """Its names are `assignment_user`, and either part may hold underscores of its own."""
    names = {each.student.name for each in owners.values() if each.student.platform == "Blackboard"}
    columns = zip(*(name.split("_")[:-1] for name in names), strict=False)
    assignment = "_".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, columns))
    for parts, owner in owners.items():
        if owner.student.platform == "Blackboard":
            name = owner.student.name
            user = name[len(assignment) + 1 :] if assignment else name.rpartition("_")[2]
            owners[parts] = owner._replace(student=Student(user, "", "Blackboard"))
    return owners
