"""How reports write numbers, times and names, on a page or in the terminal."""

from datetime import datetime

from grader.results import Student
from grader.text import points


def aligned_points(value: float) -> str:
    """A mark rounded as everywhere else, with both decimals, to line up in a column."""
    return f"{float(points(value)):.2f}"


def signed_points(value: float) -> str:
    sign = "+" if value >= 0 else "\N{MINUS SIGN}"
    return sign + points(abs(value))


def percent(fraction: float, decimals: int = 1) -> str:
    return f"{fraction:.{decimals}%}"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def when(stamp: str) -> str:
    """An ISO time in words, at its own offset rather than this machine's."""
    try:
        moment = datetime.fromisoformat(stamp.replace("Z", "+00:00"))
    except ValueError:
        return stamp
    return f"{moment.day} {moment:%b %Y, %H:%M} {moment.tzname() or ''}".strip()


def person(student: Student) -> str:
    """What to call a student. Never their id, since teammates read the same page."""
    return student.name or student.username or student.email or "A student"
