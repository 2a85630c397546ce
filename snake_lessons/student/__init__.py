"""The functions that a lesson's cells call, and the help under a failed cell."""
