"""How long work tells the command line how far it has got."""

from collections.abc import Callable


class Progress:
    """Says nothing. The command line has its own kind, with bars."""

    def begin(self, title: str, total: int) -> Callable[[int], None]:
        """Start a task. Call the result with each amount done."""
        return lambda amount: None

    def note(self, message: str) -> None:
        """Something that the user should know now."""
