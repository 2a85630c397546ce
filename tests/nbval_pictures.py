"""A pytest plugin by which nbval ignores SVG pictures, as it does PNG ones.

Each picture has a twin in text, which is compared. Lesson 8 plots times, which never repeat.
"""


def pytest_collectstart(collector):
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("image/svg+xml",)
