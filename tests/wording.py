"""Finds a kind of sentence in what a person is shown, so that a test need not know its words."""

import re
import string

from snake_lessons.locale import sentences


def says(text, kind, /, **values):
    """Each time that `text` has that sentence, the values in it. Any that are given must match."""
    parts = list(string.Formatter().parse(sentences()[kind]))
    names = [name for _, name, _, _ in parts if name]
    assert values.keys() <= set(names)
    pattern = ""
    for words, name, style, _ in parts:
        pattern += re.escape(words)
        if name:
            value = re.escape(format(values[name], style)) if name in values else ".*?"
            pattern += f"({value})"
    return [dict(zip(names, found.groups(), strict=True)) for found in re.finditer(pattern, text)]
