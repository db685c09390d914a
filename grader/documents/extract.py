"""The child process that turns a document into text, within limits of time and memory.

It is run by path, with the kind as its argument and the file on standard input, and prints JSON:
`text` and `pictures`, or `problem`. It imports nothing of ours, so that it starts quickly.
"""

import contextlib
import io
import json
import logging
import os
import re
import sys
import zipfile
from collections.abc import Iterable
from typing import Any

MAX_CHARACTERS = 500_000
MAX_PAGES = 100
MAX_UNPACKED_BYTES = 100 * 1024**2
MAX_MEMORY_BYTES = 1024**3
MAX_CPU_SECONDS = 10
DAMAGED = "it is damaged, or is not the kind of file that its name says"
TOO_HEAVY = "it is too large or complex to read"

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


class Unreadable(Exception):
    """The message completes "It could not be read, because ..."."""


def limit_resources() -> None:
    # openpyxl loads numpy, which would reserve 40 MB of the limit for each of the machine's cores.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: MAX_MEMORY_BYTES, resource.RLIMIT_CPU: MAX_CPU_SECONDS}
        for limit, most in (limits | {resource.RLIMIT_CORE: 0}).items():
            with contextlib.suppress(ValueError, OSError):  # macOS has no memory limit.
                resource.setrlimit(limit, (most, most))


def _row(cells: Iterable[str]) -> str:
    """A table's row on one line. A lone cell is a paragraph."""
    texts = list(cells)
    while texts and not texts[-1].strip():
        texts.pop()
    if len(texts) == 1:
        return texts[0].rstrip("\n") + "\n"
    return " | ".join(" ".join(text.split()) for text in texts) + "\n"


def _read_office(data: bytes) -> tuple[str, int]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"it unpacks to over {MAX_UNPACKED_BYTES // 1024**2} MB")
        names = archive.namelist()
    if any(name.startswith("word/") for name in names):
        return _read_docx(data)
    if "xl/workbook.xml" in names:
        return _read_workbook(data), sum(name.startswith("xl/media/") for name in names)
    if "content.xml" in names:
        return _read_open_document(data)
    raise Unreadable("it is in a format that the grader does not read")


def _read_workbook(data: bytes) -> str:
    import openpyxl

    rows = []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
        sheet.reset_dimensions()  # Some programs state a sheet's size wrongly.
        rows += [row for row in sheet.values if any(cell is not None for cell in row)]
    return "".join(_row("" if cell is None else str(cell) for cell in row) for row in rows)


def _read_open_document(data: bytes) -> tuple[str, int]:
    from odf import draw, opendocument  # type: ignore[import-untyped]

    body = opendocument.load(io.BytesIO(data)).body
    return _open_text(body), len(body.getElementsByType(draw.Image))


def _open_text(node: Any) -> str:
    """Walks the tree, since odfpy's own text runs paragraphs and cells together."""
    if not hasattr(node, "qname"):
        return str(node)
    tag = node.qname[1]
    if tag in ("tracked-changes", "annotation", "binary-data"):
        return ""
    if tag == "table-row":
        # Equal cells side by side, as an expected and an actual result are, are stored once.
        return _row(_open_text(cell) for cell in node.childNodes for _ in range(_repeats(cell)))
    text = "".join(map(_open_text, node.childNodes))
    return text + {"p": "\n", "h": "\n", "line-break": "\n", "tab": "\t", "s": " "}.get(tag, "")


def _repeats(cell: Any) -> int:
    if not hasattr(cell, "qname"):
        return 0
    return min(int(cell.attributes.get((cell.qname[0], "number-columns-repeated"), 1)), 50)


def _read_docx(data: bytes) -> tuple[str, int]:
    import docx

    body = docx.Document(io.BytesIO(data)).element.body
    return _word_text(body), sum(1 for _ in body.iter("{*}blip", "{*}imagedata"))


def _word_text(element: Any) -> str:
    """Walks the XML, since python-docx's own text skips text boxes and tracked insertions."""
    tag = str(element.tag).removeprefix(_WORD)
    if tag == "t":
        return element.text or ""
    if tag in ("br", "cr", "tab"):
        return "\t" if tag == "tab" else "\n"
    if tag in ("pPr", "del", "moveFrom") or tag.endswith("}Fallback"):
        return ""
    if tag == "tr":
        return _row(map(_word_text, element.findall(f"{_WORD}tc") or element))
    return "".join(map(_word_text, element)) + ("\n" if tag == "p" else "")


def _read_pdf(data: bytes) -> tuple[str, int]:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

    try:
        pages = PdfReader(io.BytesIO(data)).pages[:MAX_PAGES]
        text = "\n".join(page.extract_text() for page in pages)
    except (DependencyError, FileNotDecryptedError) as error:
        raise Unreadable("it is protected by a password") from error
    except LimitReachedError as error:
        raise Unreadable(TOO_HEAVY) from error
    return text, len(re.findall(rb"/Subtype\s*/Image\b", data))


def _read_rtf(data: bytes) -> tuple[str, int]:
    from striprtf.striprtf import rtf_to_text

    # striprtf ends each cell with a bar, but leaves in the line ends between a cell's paragraphs.
    rich = re.sub(r"(?s)\\intbl\b.*?\\row\b", _on_one_line, data.decode("latin-1"))
    text = rtf_to_text(rich, errors="replace")  # type: ignore[no-untyped-call]
    return text, data.count(b"\\pict") + data.count(b"NeXTGraphic")


def _on_one_line(row: re.Match[str]) -> str:
    return re.sub(r"\\(par\b|line\b|\r?\n)", " ", row[0])


def _read_html(data: bytes) -> tuple[str, int]:
    from lxml import html  # type: ignore[import-untyped]

    page = html.document_fromstring(data, html.HTMLParser(encoding="utf-8"))
    for hidden in page.xpath("//head | //script | //style"):
        hidden.drop_tree()
    pictures = len(page.xpath("//img"))
    for block in page.iter("p", "div", "br", "li", "pre", "h1", "h2", "h3", "h4"):
        block.tail = "\n" + (block.tail or "")
    for row in reversed(page.xpath("//tr")):
        text = _row(cell.text_content() for cell in row)
        row.clear()
        row.text = text
    return page.text_content(), pictures


def reason_for(error: BaseException | None) -> str:
    """Why a parser failed. They wrap a lack of memory in errors of their own."""
    while error and not isinstance(error, MemoryError | RecursionError | SystemError):
        error = error.__context__
    return TOO_HEAVY if error else DAMAGED


def main() -> None:
    limit_resources()
    logging.disable()
    readers = {"office": _read_office, "pdf": _read_pdf, "rtf": _read_rtf, "html": _read_html}
    answer: dict[str, object]
    try:
        with contextlib.redirect_stdout(sys.stderr):  # odfpy prints what it cannot parse.
            text, pictures = readers[sys.argv[1]](sys.stdin.buffer.read())
        answer = {"text": text[:MAX_CHARACTERS], "pictures": pictures}
    except ImportError as error:
        answer = {"missing": str(error)}
    except Unreadable as reason:
        answer = {"problem": str(reason)}
    except Exception as error:  # These parsers raise every kind of exception on a bad file.
        answer = {"problem": reason_for(error)}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
