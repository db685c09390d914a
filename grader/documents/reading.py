"""Gets the text out of a document, whose contents and not its name say what it is."""

import json
import re
import subprocess
import sys
import unicodedata
from typing import NamedTuple

from grader.documents import extract
from grader.documents.extract import Unreadable as Unreadable
from grader.errors import GraderError
from grader.submission import Document
from grader.text import decode

MAX_BYTES = 30 * 1024**2
DEADLINE_SECONDS = 60.0
PICTURES = ("png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "heic", "heif", "svg")
OFFICE = ("docx", "odt", "ods", "xlsx", "xlsm", "pdf")
_UNREAD = ("gdoc", "gsheet", "url", "webloc", "lnk", "ipynb", "fodt", "mht", "ps")
"""Text by their bytes, but links or markup and not the plan's own words."""

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffd]")
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp", re.DOTALL
)
_HTML = re.compile(r"\s*<(!doctype html|html)\b", re.IGNORECASE)


class PlanContents(NamedTuple):
    text: str
    pictures: int = 0


def read(document: Document, encoding: str | None = None) -> PlanContents:
    """`encoding` is for plain text that is not Unicode."""
    extension, data = document.name.lower().rpartition(".")[2], document.data
    if len(data) > MAX_BYTES:
        raise Unreadable(f"it is over {MAX_BYTES // 1024**2} MB")
    if data.startswith(b"PK\x03\x04"):
        text, pictures = _in_child("office", data)
    elif data.startswith(b"%PDF-") or (extension == "pdf" and b"%PDF-" in data[:1024]):
        text, pictures = _in_child("pdf", data)
        if not text.strip():
            raise Unreadable("it holds no text, as when pages are scanned or photographed")
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("it is in an old format of Office, or is protected by a password")
    elif data.startswith(b"{\\rtf"):
        text, pictures = _in_child("rtf", data)
    elif _PICTURE.match(data) or extension in PICTURES:
        raise Unreadable("it is a picture")
    elif extension in _UNREAD:
        raise Unreadable("it is in a format that the grader does not read")
    elif data.strip() and extension in OFFICE:
        raise Unreadable(extract.DAMAGED)
    elif _HTML.match(text := decode(_head(data), encoding).text):
        text, pictures = _in_child("html", text.encode(errors="replace"))
    else:
        pictures = len(re.findall(r"!\[[^\]\n]{0,200}\]\(|<img\b|\\includegraphics", text))
    text = text[: extract.MAX_CHARACTERS]
    if len(_CONTROLS.findall(text)) > max(len(text) // 20, 2):
        raise Unreadable("it does not hold text")
    # NFKC undoes a pdf's ligatures and a word processor's no-break spaces.
    return PlanContents(unicodedata.normalize("NFKC", _CONTROLS.sub("", text)), pictures)


def _head(data: bytes) -> bytes:
    """Enough of a long log, cut between characters so that its encoding still shows."""
    most = 4 * extract.MAX_CHARACTERS
    return data if len(data) <= most else data[: data.rfind(b"\n", 0, most) + 1 or most]


def _in_child(kind: str, data: bytes) -> PlanContents:
    try:
        done = subprocess.run(
            [sys.executable, extract.__file__, kind],
            input=data,
            capture_output=True,
            timeout=DEADLINE_SECONDS,
        )
        answer = json.loads(done.stdout)
    except (subprocess.TimeoutExpired, ValueError) as error:
        raise Unreadable(f"{extract.TOO_HEAVY}, and takes too much time or memory") from error
    except OSError as error:
        raise GraderError(
            f"Cannot start Python to read a testing plan: {error.strerror}. Run the command again."
        ) from error
    if "missing" in answer:
        raise GraderError(f"Cannot read a testing plan: {answer['missing']}. Reinstall cardgrader.")
    if "problem" in answer:
        raise Unreadable(answer["problem"])
    return PlanContents(answer["text"], answer["pictures"])
