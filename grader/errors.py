"""The two ways a command can fail. A student's fault is neither: it is a value in the results."""

import traceback


class InputError(Exception):
    """Bad usage or input (exit 2). The message names the cause and the fix."""


class GraderError(Exception):
    """Our side failed (exit 3). The message names the cause and the fix, and blames no student."""


def unforeseen(error: Exception) -> GraderError:
    """A bug of ours, or a failure that nothing expected, in words fit for a bug report."""
    where = traceback.extract_tb(error.__traceback__)[-1]
    return GraderError(
        f"The grader failed with {error!r} in {where.name}, line {where.lineno}. "
        "This is no fault of the submission. Run the command again, and report it if it recurs."
    )
