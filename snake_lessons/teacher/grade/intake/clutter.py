"""Files that programs leave among a student's work. They are listed, and never read."""

import re
from collections import defaultdict
from collections.abc import Collection

Parts = tuple[str, ...]

_CLUTTER = re.compile(
    r"__MACOSX|\.ipynb_checkpoints|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|\.git"
    r"|\.venv|site-packages|node_modules|\.virtual_documents|\.progress|course\.toml"
    r"|\.snake-history|\.language\.json"
    r"|.*_\d{4}(-\d\d){5}\.txt"  # Blackboard's receipt
)
_ENVIRONMENT = {
    "bin", "scripts", "lib", "lib64", "libs", "library", "dlls", "include", "share", "etc",
}  # fmt: skip
# A Python environment, or a clone of the course, may have any name and notebooks beside its parts.
# Each is known by a sign, and then these parts of it are clutter too.
_PARTS_BY_SIGN = {
    "pyvenv.cfg": _ENVIRONMENT,
    "conda-meta": _ENVIRONMENT,
    "pyproject.toml": {"tests"},
}
SIGNS = set(_PARTS_BY_SIGN)


def is_clutter(name: str, signs_beside_it: Collection[str]) -> bool:
    is_a_part = any(name.lower() in _PARTS_BY_SIGN[sign] for sign in signs_beside_it)
    return is_a_part or name in SIGNS or bool(_CLUTTER.fullmatch(name))


def clutter_among(paths: Collection[Parts]) -> dict[Parts, Parts]:
    """For each path that is clutter or lies in some, the outermost folder or file that is."""
    signs = defaultdict(set)
    for path in paths:
        for sign in SIGNS.intersection(path):
            signs[path[: path.index(sign)]].add(sign)
    clutter = {}
    for path in paths:
        for depth, name in enumerate(path):
            if is_clutter(name, signs.get(path[:depth], ())):
                clutter[path] = path[: depth + 1]
                break
    return clutter
