"""Reads a person's replies, from a terminal or a pipe."""

import sys

from grader.report.terminal import Screen

_LONGEST_REPLY = 1000


class Quit(Exception):
    """The person has left: with q, Ctrl-C or the end of input."""


def ask(screen: Screen, question: str) -> str:
    """The reply, in lower case."""
    screen.prose(question, style="bold")
    try:
        print("> ", end="", flush=True)
        line = sys.stdin.readline(_LONGEST_REPLY) if sys.stdin else ""
    except (KeyboardInterrupt, UnicodeDecodeError):
        line = ""
    if not line or not sys.stdin.isatty():
        screen.line()  # Nobody's Enter key has ended the line.
    reply = line.strip("\ufeff \t\r\n").lower()
    if not line or reply in ("q", "quit", "exit"):
        raise Quit
    return reply
