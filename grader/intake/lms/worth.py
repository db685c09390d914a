"""What a gradebook says that a column is worth. What is not understood is never guessed."""

import re
from typing import NamedTuple

NUMBER = r"\d+(?:[.,]\d+|[ \u00a0\u202f']\d{3}(?!\d))*"
PERCENT = re.compile(
    r"%|p(?:e|o|ou)rcent\w*|pro[cz]ent\w*|prosent\w*|y\u00fczde|百分比|パーセンテージ",
    re.IGNORECASE,
)

_BRACKETED = re.compile(r"(.*?) *(?:\(([^()]*)\)|\[([^\[\]]*)\])", re.S)
_OUT_OF = r"(?:/|out of|max(?:imum)?\.?(?: points| pts)?:?)"
_UNITS = r"(?:pts?\.?|points?|marks?)"
_STATED = re.compile(rf"{_OUT_OF} *({NUMBER}) *{_UNITS}?|({NUMBER}) *{_UNITS}", re.IGNORECASE)
_TRAILING = re.compile(rf"(.*?\D)[ :-]*({_OUT_OF} *{NUMBER}|\b{NUMBER} *(?:{_UNITS}|%)|%)", re.I)
_HINTED = re.compile(
    rf"[(\[{{<][^()\[\]{{}}<>]*(\d|\b(pass|letter|a-f)\b)[^()\[\]{{}}<>]*[)\]}}>]"
    rf"|(/|\b(out of|sur|von|sobre|su|van|av) ) *{NUMBER}"
    rf"|\b{NUMBER} *(p|pkt|pts?|punkte?|punten|punt[io]s?|pontos|points?|marks?)\b"
    rf"|{PERCENT.pattern}",
    re.IGNORECASE,
)


class Worth(NamedTuple):
    points: float | None = None
    """None where nothing is stated, or what is stated is `unclear`."""
    unclear: str = ""
    """The words that were not understood."""
    is_percent: bool = False


IN_PERCENT = Worth(100, is_percent=True)


def number(text: str) -> float | None:
    """A number with either decimal mark, and perhaps thousands; None for any other text."""
    if not re.fullmatch(f"-?{NUMBER}", text):
        return None
    text = re.sub(r"[^-\d.,]", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
        return float(text.replace(",", ""))
    *whole, fraction = re.split("[.,]", text)
    return float(f"{''.join(whole)}.{fraction}" if whole else fraction)


def amount(text: str) -> Worth:
    """From what should be a bare number of points."""
    points = number(text)
    # `1.000` is one in some countries and a thousand in others, and `20,000` may well be twenty.
    if points is None or points < 0 or re.fullmatch(r"[1-9](\.|\d\d?,)\d{3}", text):
        return Worth(unclear=text)
    return Worth(points)


def from_heading(heading: str) -> tuple[str, Worth]:
    """The title and the worth in a typed heading, such as `Uno (20 pts)` or `Uno /20`."""
    found = _BRACKETED.fullmatch(heading) or _TRAILING.fullmatch(heading)
    hint = _HINTED.search(heading)
    unread = Worth(unclear=hint[0] if hint else "")
    if not found:
        return heading, unread
    title, words = found[1].strip(" :-"), found[found.lastindex or 0].strip()
    if PERCENT.fullmatch(words):
        return title, IN_PERCENT
    if stated := _STATED.fullmatch(words):
        return title, amount(stated[1] or stated[2])
    if heading.endswith("]") and number(words) is not None:
        return title, amount(words)
    # A bare `(20)` may be an id, and `(15%)` the weight in the course.
    return (title, Worth(unclear=words)) if re.search(r"\d", words) else (heading, unread)
