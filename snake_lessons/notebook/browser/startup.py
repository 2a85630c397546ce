"""Run by each kernel of the site as it starts, through PYTHONSTARTUP. It leaves no name."""

__import__("importlib").import_module("snake_lessons.notebook.browser.kernel").Kernel(
    __import__("IPython").get_ipython()
)
