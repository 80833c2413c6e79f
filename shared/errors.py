"""The error that an operator can act on."""


class StarshardError(Exception):
    """Its message is one line that names the cause. The command line prints it without a traceback."""
