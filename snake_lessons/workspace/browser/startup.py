"""Run by each of the site's kernels as it starts, through PYTHONSTARTUP. It leaves no name behind."""

__import__("importlib").import_module("snake_lessons.workspace.browser.kernel").Kernel(
    __import__("IPython").get_ipython()
)
