"""Finds a kind of sentence in what a person is shown, so that a test need not know its words."""

import re
import string

from snake_lessons.locale import sentences


def says(text, kind, **values):
    """How often `text` has that sentence. A value that is not given may be anything."""
    parts = list(string.Formatter().parse(sentences()[kind]))
    assert values.keys() <= {name for _, name, _, _ in parts}
    pattern = ""
    for words, name, style, _ in parts:
        pattern += re.escape(words)
        if name:
            pattern += re.escape(format(values[name], style)) if name in values else ".*?"
    return len(re.findall(pattern, text))
