"""A teacher's own course, and its students. Every notebook and answer is model-written."""

import json
import re
import textwrap
from pathlib import Path

from tests.teacher.grade.handins import code, markdown, run, write

IMPORT = "from snake_lessons.author import Case, exercise\n"
EVERYTHING = "from snake_lessons.author import *\n"
PLACEHOLDER = "*Double-click here, replace this line with your answer, and press Shift+Enter.*"


def function(header, *body):
    lines = ["### BEGIN SOLUTION", *body, "### END SOLUTION"]
    return f"def {header}:\n" + textwrap.indent("\n".join(lines), "    ")


def question(prompt, answer="Because of ZEBRAS."):
    return markdown(f"{prompt}\n\n### BEGIN SOLUTION\n{answer}\n### END SOLUTION".strip())


def tagged(cell, tag):
    return cell | {"metadata": {"tags": [tag]}}


def notebook(*cells):
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


# What students must never get has ZEBRA or 7777 in it.
WORDS = [
    markdown("# Words"),
    "from snake_lessons import check",
    function("vowels(word)", "zebra = 'aeiou'", "return sum(each in zebra for each in word)"),
    IMPORT + 'exercise(vowels, [("noon",), ("sky",)], [("uZEBRAi",), ("eat",)], ["Count."])',
    'check("vowels")',
    function("richest(words)", "return max(words, key=vowels)  # ZEBRA"),
    'exercise(richest, [(["sky", "noon"],)], [(["ZEBRAuu", "no"],), (["a", "b"],)], points=2)',
    'check("richest")',
    question("**Why is y left out?**"),
]
RIGHT = {
    "vowels": "def vowels(word):\n    return len([c for c in word if c in 'aeiou'])",
    "richest": "def richest(words):\n    return sorted(words, key=lambda w: -vowels(w))[0]",
}
ONLY_O = "def vowels(word):\n    return word.count('o')"


class Course:
    def __init__(self, folder, settings="", **notebooks):
        self.folder, self.handouts = folder / "course", folder / "handouts"
        self.settings = self.folder / "course.toml"
        files = {f"solutions/{name}.ipynb": notebook(*cells) for name, cells in notebooks.items()}
        write(self.folder, files | {"course.toml": settings})

    def attempt(self):
        return run("release", self.folder, "--out", self.handouts)

    def release(self):
        result = self.attempt()
        assert result.exit_code == 0, result.output
        return result.output

    def given(self):
        """All that students get, as one text."""
        files = filter(Path.is_file, self.handouts.rglob("*"))
        return "".join(path.read_bytes().decode(errors="replace") for path in files)

    def handout(self, lesson):
        return json.loads((self.handouts / f"{lesson}.ipynb").read_bytes())

    def answered(self, lesson, *written, first=(), last=(), **answers):
        """The handout, with these cells in place of its starters."""
        whole, written = self.handout(lesson), list(written)
        for cell in whole["cells"]:
            for name, answer in answers.items():
                if re.search(rf"^(def|class) {name}\b", cell["source"], re.MULTILINE):
                    cell["source"] = answer
                    break
            if PLACEHOLDER in cell["source"] and written:
                cell["source"] = cell["source"].replace(PLACEHOLDER, written.pop(0))
        whole["cells"] = [*map(code, first), *whole["cells"], *map(code, last)]
        return whole
