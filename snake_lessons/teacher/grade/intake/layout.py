"""Works out who handed in each file, from the layout of a download.

A *wrapper* is an outer folder or zip that only holds the class, such as submissions/. An *own zip*
is one that a student made with Hand in or Download my work. A *loose* file is in no folder but the
wrappers. platforms.py has the patterns for the platforms' names. A path is a tuple of `Parts`,
in which a zip counts as a folder, and () is the download itself. For example:

    submissions/leeann_41_90_03_movement.ipynb    leeann, by Canvas's pattern
    submissions/Ann Lee/week 3/03_movement.ipynb  Ann Lee, by the first folder below the wrapper
    Ann Lee - 03_movement.ipynb                   Ann Lee, by the name of a loose file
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
    `root` names what holds the files, and is the student if nothing else is. The `ignored` files,
    such as a history, are not marked, but show which zips are a student's own.
    """

    def __init__(
        self, files: Sequence[Parts], ignored: Sequence[Parts], root: str, lessons: Collection[str]
    ) -> None:
        self._root = root
        self._any_lesson = f"({'|'.join(map(re.escape, lessons))})"  # a regular expression
        lesson_file = f"(copy of )?(?P<lesson>{self._any_lesson}){_COPY}"
        self._lesson_file = re.compile(lesson_file, re.IGNORECASE)
        self._by_canvas = partial(by_canvas, lessons=lessons)
        self._is_from_drive = False
        self._own_zips = self._zips_of_one_student([*files, *ignored])
        files = [self._without_own_zips_contents(parts) for parts in files]
        self._wrapper_depth = self._count_wrappers(files)
        self._loose_copies = self._count_loose_copies(files)
        # Canvas's pattern also fits a student's own snake_2026_12_food.ipynb, and so may a
        # translated Blackboard's. Inside a folder, they are trusted only if several people fit.
        self._canvas_folders = self._folders_from_canvas(files)
        self._blackboard_folders = self._folders_from_blackboard(files)

    def _count_loose_copies(self, files: Sequence[Parts]) -> Counter[str]:
        """Count, for each lesson, the loose files that are named after it. Backups are left out."""
        names = [parts[-1] for parts in files if len(parts) == self._wrapper_depth + 1]
        matches = filter(None, map(self._lesson_named, names))
        return Counter(match["lesson"].lower() for match in matches if not match["label"])

    def _folders_from_canvas(self, files: Sequence[Parts]) -> set[Parts]:
        folders = set()
        for folder, students in _students_by_folder(files, self._by_canvas).items():
            has_several_ids = len({student.id for student in students}) > 1
            has_several_names = len({student.name for student in students}) > 1
            is_anonymous = min(students).platform == ANONYMOUS  # then all have the same name
            if has_several_ids and (has_several_names or is_anonymous):
                folders.add(folder)
        return folders

    def _folders_from_blackboard(self, files: Sequence[Parts]) -> set[Parts]:
        translated = _students_by_folder(files, partial(by_blackboard, in_any_language=True))
        return {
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
            only_owner = _by_a_sure_pattern(self._root)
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
            has_a_platform = any(
                _by_a_sure_pattern(each) or self._by_canvas(each) for each in names
            )
            if has_our_name or (names & {SAVED_CODE, history.FOLDER} and not has_a_platform):
                is_certain[place] = has_our_name or history.FOLDER in names
        return is_certain

    def _own_zip_of(self, parts: Parts) -> Parts | None:
        """The path of the own zip that a file lies in, or None."""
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
            owner = _by_a_sure_pattern(name)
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
        # "Ann Lee_03_movement", or "03_movement - Ann Lee".
        lesson_beside_it = rf"(?<=[^\s_-])[\s_-]+{self._any_lesson}$|^{self._any_lesson} - "
        return Owner(Student(re.sub(lesson_beside_it, "", _stem(name), flags=re.IGNORECASE)))


def _by_a_sure_pattern(name: str) -> Owner | None:
    """The owner by one of the patterns that nothing fits by chance, which Canvas's is not."""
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
            as_a_group, as_a_person = owner.others[0], owner._replace(others=())
            owners[parts] = as_a_group._replace(others=(as_a_person,))
    return owners
