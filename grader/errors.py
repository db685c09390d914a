"""The two ways a command can fail. A student's fault is neither: it is a value in the results."""


class InputError(Exception):
    """Bad usage or input (exit 2). The message names the cause and the fix."""


class GraderError(Exception):
    """Our side failed (exit 3). The message names the cause and the fix, and blames no student."""
