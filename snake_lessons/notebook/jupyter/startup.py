"""Run by each kernel as it starts, through PYTHONSTARTUP. It leaves no name behind."""

if __import__("sys").platform == "emscripten":  # on the site
    __import__("importlib").import_module("snake_lessons.notebook.browser_kernel").Kernel(
        __import__("IPython").get_ipython()
    )
elif "get_ipython" in globals():
    __import__("snake_lessons")  # which adds the help under errors
    if "SNAKE_LESSONS_EDITING" in __import__("os").environ:
        __import__("snake_lessons.author")  # which supplies the course's files
