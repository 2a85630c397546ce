"""Files that programs leave among a student's work. They are listed, and never read."""

import re
from collections.abc import Collection

Parts = tuple[str, ...]

_CLUTTER = re.compile(
    r"__MACOSX|\.ipynb_checkpoints|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|\.git"
    r"|\.venv|site-packages|node_modules|\.virtual_documents|\.progress|course\.toml"
    r"|.*_\d{4}(-\d\d){5}\.txt"  # Blackboard's receipt
)
# A Python environment may have any name, and a notebook may lie beside its parts.
ENVIRONMENT_SIGNS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_PARTS = {
    *ENVIRONMENT_SIGNS,
    *("bin", "scripts", "lib", "lib64", "libs", "library", "dlls", "include", "share", "etc"),
}


def is_clutter(name: str, is_in_an_environment: bool) -> bool:
    is_a_part = is_in_an_environment and name.lower() in _ENVIRONMENT_PARTS
    return is_a_part or bool(_CLUTTER.fullmatch(name))


def clutter_among(paths: Collection[Parts]) -> dict[Parts, Parts]:
    """For each path that is clutter or lies in some, the outermost folder or file that is."""
    environments = {
        path[: path.index(sign)] for path in paths for sign in ENVIRONMENT_SIGNS if sign in path
    }
    depths = set(map(len, environments))
    clutter = {}
    for path in paths:
        for depth, name in enumerate(path):
            if is_clutter(name, depth in depths and path[:depth] in environments):
                clutter[path] = path[: depth + 1]
                break
    return clutter
