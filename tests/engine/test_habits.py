"""A line of C is named as such, and a line of Python with another fault is not."""

# ruff: noqa: RUF001

import pytest

from snake_lessons.engine.source import as_python
from snake_lessons.engine.syntax_errors import causes_of


def told(body):
    source = f"def f(x, y):\n    {body}\n"
    with pytest.raises(SyntaxError) as caught:
        as_python(source)
    return [each.values.get("typed", each.kind) for each in causes_of(caught.value, source)]


@pytest.mark.parametrize(
    ("body", "habits"),
    [
        ("if (x == 0 || y == 0):\n        return 1", ["||"]),
        ("return x&&y", ["&&"]),
        ("if !is_blocked(x, y):\n        return 1", ["!"]),
        ("while (!x && y):\n        pass", ["&&", "!"]),
        ("x++", ["++"]),
        ("x[0]--;", ["--"]),
        ("if x:\n        pass\n    else if y:\n        pass", ["else if"]),
        ("if (x > 0) {\n        return 1;\n    }", ["braces_of_c"]),
        ("if (x > 0)\n    {\n        return 1;\n    }", ["braces_of_c"]),
        ("if (x || y) { return 1; }", ["||", "braces_of_c"]),
        ("if x:\n        return 1\n    }", ["braces_of_c"]),
        ("// count the cells\n    return 1", ["comment_of_c"]),
        ("x = 0  // don't count the wall", ["comment_of_c"]),
        ("x = 0; // count", ["comment_of_c"]),
        ("if x: // wall\n        pass", ["comment_of_c"]),
        ("x = 0  // 计数，从零开始", ["comment_of_c"]),
        ("/* count */", ["comment_of_c"]),
        ("for (int i = 0; i < x; i++):\n        pass", ["loop_of_c"]),
        ("int count = 0;", ["int"]),
        ("return x > 0 ? 1 : 2", ["?"]),
        ("x->body = y", ["->"]),
        ("switch (x):\n        pass", ["switch"]),
        # Not C.
        ("Return x + 4", ["Return"]),
        ("IF x > 0:\n        pass", ["IF"]),
        ("Pass = (1 2)", []),
        ("True x", []),
        ("def g(x) -> int\n        pass", []),
        ("print(Are you sure?)", []),
        ("if x // 2 == 0\n        return 1", []),
        ("if x // y in (1, 2)\n        return 1", []),
        ('print("Game over!)', []),
        ("print(Hello world!)", []),
        ("if x =! 3:\n        pass", []),
        ("for i in range(3);\n        pass", []),
        ("if x != y\n        return 1", []),
        ("if x == 'a || b && !c // d e'\n        return 1", []),
        ("if x  # x++ || y\n        return 1", []),
        ("if x - -1 > 0\n        return 1", []),
        ("if x in {1, 2}\n        return 1", []),
        ("theme = {\n        'a': 1\n        'b': 2\n    }", []),
        ("return {'a': (1}", []),
        ("return 1 if x else if y", ["else if"]),
        ("return （x // 2, y)", ["lookalike_character"]),
    ],
)
def test_what_is_told_of_a_line_that_python_cannot_read(body, habits):
    assert told(body) == habits
