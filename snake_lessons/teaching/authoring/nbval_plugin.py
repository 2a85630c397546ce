"""For pytest. nbval ignores PNG pictures, and this makes it ignore the kit's SVG ones too.

So a notebook still matches the outputs that it stored when those pictures were PNG.
"""

from typing import Any


def pytest_collectstart(collector: Any) -> None:
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("image/svg+xml",)
