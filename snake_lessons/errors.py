"""The kind of error that the command shows as a sentence, with no traceback."""


class UserError(Exception):
    """Something that the user can mend. The message says what, and how."""
