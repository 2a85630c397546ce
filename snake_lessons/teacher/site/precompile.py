"""A script that runs inside Pyodide while a site is built, and compiles what a lesson imports.

Otherwise every kernel would compile those modules as it starts. The rest stays as source, which is
smaller.
"""

import ast
import io
import py_compile
import site
import sys
import tarfile
import zipfile
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path

PACKAGES = site.getsitepackages()[0]
_NOT_FOR_A_LESSON = {"teacher", "cli", "__main__", "lab", "jupyter"}  # folders and modules


def import_what_a_lesson_does() -> None:
    for name in ("libraries.zip", "kit.zip"):
        zipfile.ZipFile(name).extractall(PACKAGES)
    # Not by pkgutil.walk_packages, which would import each of a teacher's packages to look inside.
    for path in sorted(Path(PACKAGES, "snake_lessons").rglob("*.py")):
        parts = path.relative_to(PACKAGES).with_suffix("").parts
        if _NOT_FOR_A_LESSON.isdisjoint(parts):
            import_module(".".join(parts).removesuffix(".__init__"))
    for name in ("tomllib", "webcolors", "piplite", "pyodide_kernel"):
        import_module(name)
    sys.stderr, sys.excepthook = sys.__stderr__, sys.__excepthook__  # undo the kernel's set-up


def bytecode_of(source: bytes, filename: str) -> bytes:
    Path("source").write_bytes(source)
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("source", "code", filename, doraise=True, invalidation_mode=mode)
    return Path("code").read_bytes()


def precompiled(
    path: str, home: str, used: set[str], keeps_source: bool = False
) -> dict[str, bytes]:
    """Return a zip's files, with those in `used` compiled. `home` is where the zip is unpacked."""
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name in list(files):
        if f"{home}/{name}" in used:
            code = bytecode_of(files[name], f"{home}/{name}")
            if keeps_source:
                files[cache_from_source(name)] = code
            else:
                del files[name]
                files[f"{name}c"] = code  # a .pyc in place of the .py
    return files


def write_zip(path: str, files: dict[str, bytes]) -> None:
    """Write a zip without timestamps, so that the same files always give the same bytes."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)


def write_tar(path: str, files: dict[str, bytes]) -> None:
    """Write a tar with xz, a third smaller than a zip. Pyodide needs its name to end in .tar."""
    with tarfile.open(path, "w:xz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


if __name__ == "__main__":
    import_what_a_lesson_does()
    used = {getattr(module, "__file__", "") for module in list(sys.modules.values())}
    library = str(Path(ast.__file__).parent)
    write_zip("python_stdlib.zip", precompiled("python_stdlib.zip", library, used))
    write_tar("libraries.tar", precompiled("libraries.zip", PACKAGES, used))
    # The kit shows its own source, as solutions.
    write_tar("kit.tar", precompiled("kit.zip", PACKAGES, used, keeps_source=True))
