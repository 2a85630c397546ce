"""Works out who handed in each file, from the layout of a download.

A *wrapper* is an outer folder or zip that only holds the class, such as submissions/. An *own zip*
is one that a student made with Hand in or Download my work. A *loose* file is in no folder but the
wrappers. platforms.py has the patterns for the platforms' names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import takewhile

from snake_lessons.engine.source import SAVED_CODE
from snake_lessons.notebook import history
from snake_lessons.teacher.grade.intake.downloads import Parts, is_zip_name
from snake_lessons.teacher.grade.intake.platforms import (
    ANONYMOUS,
    Owner,
    Student,
    by_blackboard,
    by_brightspace,
    by_canvas,
    by_moodle,
)

UNNAMED = "Google Drive, unnamed"  # the platform of a file whose name says nothing of its owner
_WRAPPER = re.compile(r"submitted|submissions( ?\(\d+\))?", re.IGNORECASE)  # submissions (2)
_FROM_DRIVE = re.compile(r".*-\d{8}T\d{6}Z(-\d+)*( ?\(\d+\))?")  # Lab-20260131T090000Z-001
_OWN_ZIP = re.compile(r"(snake-submission|my-snake)( ?\([\w ]+\)|[ -]\d)*\.zip", re.IGNORECASE)
# What may follow a lesson's name on a copy: "-Copy1", " (2)", or a label that this package adds.
_COPY = r"([\s\d()_-]|copy|副本|(?P<label>new version|before (?:reset|update|restore)))*"


def _stem(name: str) -> str:
    return re.sub(r"(\.(ipynb|txt|json|zip|html?|pdf|py|rar|7z))+$", "", name, flags=re.I) or name


def _students_by_folder(
    files: Sequence[Parts], reader: Callable[[str], Owner | None]
) -> dict[Parts, set[Student]]:
    students = defaultdict(set)
    for parts in files:
        for depth, name in enumerate(parts):
            if owner := reader(name):
                students[parts[:depth]].add(owner.student)
    return students


class Layout:
    """How one download is arranged, and so whose each file is.

    A platform's name for a file or folder decides first, and then the folder that it lies in.
    `root` names what holds the files, and is the student if nothing else is.
    """

    def __init__(
        self, files: Sequence[Parts], ignored: Sequence[Parts], root: str, lessons: Collection[str]
    ) -> None:
        self._root = root
        self._lesson = f"({'|'.join(map(re.escape, lessons))})"  # a pattern for any lesson's name
        lesson_file = f"(copy of )?(?P<lesson>{self._lesson}){_COPY}"
        self._lesson_file = re.compile(lesson_file, re.IGNORECASE)
        self._by_canvas = partial(by_canvas, lessons=lessons)
        self._is_from_drive = False
        self._own_zips = self._zips_of_one_student([*files, *ignored])
        files = [self._without_own_zips_contents(parts) for parts in files]
        self._wrapper_depth = self._count_wrappers(files)
        loose = [self._lesson_named(p[-1]) for p in files if len(p) == self._wrapper_depth + 1]
        self._loose_copies = Counter(m["lesson"].lower() for m in loose if m and not m["label"])
        # Canvas's pattern also fits a student's own snake_2026_12_food.ipynb, and so may a
        # translated Blackboard's. Inside a folder, they are trusted only if several people fit.
        self._canvas_folders = {
            folder
            for folder, students in _students_by_folder(files, self._by_canvas).items()
            if len({student.id for student in students}) > 1
            if len({s.name for s in students}) > 1 or min(students).platform == ANONYMOUS
        }
        translated = _students_by_folder(files, partial(by_blackboard, in_any_language=True))
        self._blackboard_folders = {
            folder
            for folder, students in translated.items()
            if len({student.name.partition("_")[0] for student in students}) == 1  # one assignment
            if len(students) > 1 or len(folder) <= self._wrapper_depth
        }

    def owners(self, files: Sequence[Parts]) -> dict[Parts, Owner]:
        owners = {parts: self._owner_of(parts) for parts in files}
        if not any(owner.student.platform for owner in owners.values()):
            # The download may be one student's part of a platform's, and named as that is.
            looks_like_one_student = bool(self._loose_copies) or () in self._own_zips
            only_owner = _by_any_platform(self._root)
            if not only_owner and looks_like_one_student:
                only_owner = self._by_canvas(self._root)
            if only_owner:
                owners = dict.fromkeys(owners, only_owner)
        return _with_blackboard_users(_with_numbered_groups(owners))

    def _zips_of_one_student(self, files: Sequence[Parts]) -> dict[Parts, bool]:
        """Find the own zips, each with whether it is certainly one student's.

        A my_code folder alone is not proof, as one also appears where a teacher runs a submission.
        """
        members = defaultdict(set)
        for parts in files:
            for depth, name in enumerate((self._root, *parts[:-1])):
                if is_zip_name(name):
                    members[parts[:depth], name].add(parts[depth])
        is_certain = {}
        for (place, name), names in members.items():
            has_our_name = bool(_OWN_ZIP.fullmatch(name))
            has_a_platform = any(_by_any_platform(each) or self._by_canvas(each) for each in names)
            if has_our_name or (names & {SAVED_CODE, history.FOLDER} and not has_a_platform):
                is_certain[place] = has_our_name or history.FOLDER in names
        return is_certain

    def _own_zip_of(self, parts: Parts) -> Parts | None:
        return next((parts[:n] for n in range(len(parts)) if parts[:n] in self._own_zips), None)

    def _without_own_zips_contents(self, parts: Parts) -> Parts:
        """Blank out the names inside an own zip, since they say nothing about the layout."""
        own_zip = self._own_zip_of(parts)
        return parts if own_zip is None else (*own_zip, "")

    def _owner_of(self, parts: Parts) -> Owner:
        own_zip = self._own_zip_of(parts)
        if own_zip is None:
            return self._by_platform(parts) or self._by_place(parts)
        if own_zip:
            owner = self._by_platform(own_zip) or self._by_place(parts)
        else:  # the download itself is that zip
            owner = Owner(Student(_stem(self._root)))
        return owner._replace(is_own_zip=self._own_zips[own_zip])

    def _lesson_named(self, name: str) -> re.Match[str] | None:
        return self._lesson_file.fullmatch(_stem(name))

    def _count_wrappers(self, files: Sequence[Parts]) -> int:
        """Count the wrappers, by going down for as long as there is only one folder or zip.

        A lone zip is a wrapper only if several people are in it. Drive's zips are noted on the way.
        """
        depth, wrappers, root = 0, 0, self._root
        while True:
            is_from_drive = bool(_FROM_DRIVE.fullmatch(_stem(root)))
            if is_from_drive:
                self._is_from_drive = True
                wrappers = depth
            folders = {parts[depth] for parts in files if len(parts) > depth + 1}
            if len(folders) != 1:
                return wrappers
            [top] = folders
            below = [parts[depth + 1 :] for parts in files if len(parts) > depth + 1]
            people = {parts[0] for parts in below if len(parts) > 1 or self._is_personal(parts[0])}
            is_alone = not any(len(p) == depth + 1 and ".ipynb" in p[-1] for p in files)
            repeats_the_zip = is_zip_name(root) and _stem(top) == _stem(root)
            is_packaging = is_alone and (is_zip_name(top) or repeats_the_zip)
            is_wrapper = _WRAPPER.fullmatch(_stem(top)) or (is_from_drive and is_alone)
            if is_wrapper or (is_packaging and len(people) > 1):
                wrappers = depth + 1
            elif not is_packaging:
                return wrappers
            depth, root = depth + 1, top

    def _is_personal(self, name: str) -> bool:
        return ".ipynb" in name and not self._lesson_named(name)

    def _by_platform(self, parts: Parts) -> Owner | None:
        """The owner by the outermost part of the path that a platform has named."""
        for depth, name in enumerate(parts):
            folder, is_a_file = parts[:depth], depth == len(parts) - 1 or is_zip_name(name)
            owner = _by_any_platform(name)
            if not owner and is_a_file and folder in self._blackboard_folders:
                owner = by_blackboard(name, in_any_language=True)
            may_be_canvas = depth <= self._wrapper_depth or folder in self._canvas_folders
            if not owner and is_a_file and may_be_canvas:
                owner = self._by_canvas(name)
            if owner:
                return owner
        return None

    def _by_place(self, parts: Parts) -> Owner:
        """The owner by the folder that holds the file, or else by its own name."""
        if len(parts) > self._wrapper_depth + 1:
            top = parts[self._wrapper_depth]
            below = tuple(map(self._named_by, parts[self._wrapper_depth + 1 :]))
            return Owner(Student(_stem(top) if is_zip_name(top) else top), others=below)
        name = _stem(parts[-1])
        # A loose file that still has its lesson's name says nothing, unless there are several.
        if match := self._lesson_named(name):
            if self._is_from_drive:
                return Owner(Student(name, "", UNNAMED))
            has_namesakes = self._loose_copies[match["lesson"].lower()] > 1
            return Owner(Student(name if has_namesakes else _stem(self._root)))
        if self._is_from_drive:
            name = re.sub(r" ?\(\d+\)$", "", name)
        return self._named_by(name)

    def _named_by(self, name: str) -> Owner:
        """Take a name for its owner's, less any lesson: "Ann Lee - 03_movement" is Ann Lee."""
        if owner := self._by_canvas(name):
            return owner
        lesson_beside_it = rf"(?<=[^\s_-])[\s_-]+{self._lesson}$|^{self._lesson} - "
        return Owner(Student(re.sub(lesson_beside_it, "", _stem(name), flags=re.IGNORECASE)))


def _by_any_platform(name: str) -> Owner | None:
    """The owner by one of the platforms' patterns that nothing fits by chance."""
    return by_moodle(name) or by_blackboard(name) or by_brightspace(name)


def _with_blackboard_users(owners: dict[Parts, Owner]) -> dict[Parts, Owner]:
    """Take the assignment off Blackboard's ASSIGNMENT_USER. Both may have underscores in them.

    The assignment is the start that all names share. That may be too much, as with Lab_a_lee and
    Lab_a_ng, so each longer user name is offered too, for a roster to choose from.
    """
    names = {each.student.name for each in owners.values() if each.student.platform == "Blackboard"}
    columns = zip(*(name.split("_")[:-1] for name in names), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, columns)
    assignment = "_".join(words[0] for words in shared)
    for parts, owner in owners.items():
        if owner.student.platform == "Blackboard":
            name = owner.student.name
            user = name[len(assignment) + 1 :] if assignment else name.rpartition("_")[2]
            endings = (name[gap.end() :] for gap in re.finditer("_", name))
            users = [user, *(each for each in endings if each != user and each.endswith(user))]
            usual, *others = (owner._replace(student=Student(u, "", "Blackboard")) for u in users)
            owners[parts] = usual._replace(others=tuple(others))
    return owners


def _with_numbered_groups(owners: dict[Parts, Owner]) -> dict[Parts, Owner]:
    """Read `team` with the ids 1 and 2 as `team_1` and `team_2`. A roster may say otherwise."""
    in_canvas = {parts: each for parts, each in owners.items() if each.student.platform == "Canvas"}
    sure = {owner.student for owner in in_canvas.values() if not owner.others}
    unsure = {owner.student for owner in in_canvas.values()} - sure
    namesakes = Counter(student.name for student in unsure)
    for parts, owner in in_canvas.items():
        if owner.student in unsure and namesakes[owner.student.name] > 1:
            # Swap the two readings.
            owners[parts] = owner.others[0]._replace(others=(owner._replace(others=()),))
    return owners
