"""Turns a kind and its values into a sentence. Code looks at the kind, and people at the words."""

from pathlib import Path
from typing import Any, Self

known: dict[str, str] = {}  # the grader hands these to its processes, to spare each the reading


def sentences() -> dict[str, str]:
    if not known:
        import tomllib

        known.update(tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8")))
    return known


class Message(str):
    """A whole sentence that still knows the facts that it was made from."""

    kind: str
    values: dict[str, Any]

    def __new__(cls, kind: str, /, **values: Any) -> Self:
        message = super().__new__(cls, sentences()[kind].format(**values))
        message.kind, message.values = kind, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.kind,), self.values


def kind_of(text: str) -> str:
    """Empty for a plain text, such as one from a teacher's own judge."""
    return text.kind if isinstance(text, Message) else ""
