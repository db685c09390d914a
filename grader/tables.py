"""CSV files and workbooks as spreadsheets save them, read and written back in the same form."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import InputError
from grader.files import read_input
from grader.text import decode, printable
from grader.workbooks import read_sheets, with_changes

MAX_BYTES = 16 * 1024 * 1024
MAX_ROWS_ABOVE_HEADER = 50

_SEPARATORS = ",\t;|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ ,;\t]*\n', re.IGNORECASE)
_WORKBOOK, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?%?")
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


@dataclass
class Spreadsheet:
    """Every row of a file, with what is needed to save it the same way again."""

    rows: list[list[str]]
    """Title and blank rows too. Cells are text, so leading zeros and spaces survive."""
    separator: str = ","
    encoding: str = "utf-8"
    newline: str = "\r\n"
    preamble: str = ""
    """Excel's `sep=;` line, which is not a row."""
    final_newline: bool = True
    quoted: list[list[bool]] = field(default_factory=list, repr=False)
    """Which cells of `rows` were in quotes."""
    workbook: bytes = field(default=b"", repr=False)
    """The file, if it is a workbook. `rows` are those of the sheet called `title`."""
    title: str = ""
    is_guessed: bool = False
    """It is not Unicode, and no setting gave its encoding."""

    def encoding_note(self, what: str, setting: str) -> list[str]:
        """What to tell the user about a file that is not Unicode."""
        if self.encoding.startswith("utf"):
            return []
        name = self.encoding.replace("cp125", "windows-125")
        note = f"The {what} is not Unicode, and was read in the encoding {name}"
        if not self.is_guessed:
            return [f"{note}, as set."]
        odd = next((cell for row in self.rows for cell in row if not cell.isascii()), "")
        return [
            f"{note}, which gives `{odd[:60]}`. If that is wrong, name another with {setting}, "
            "or save the file as UTF-8."
        ]

    def to_workbook(self, rows: Sequence[Sequence[str]]) -> bytes:
        return with_changes(self.workbook, self.title, self.rows, rows)

    def to_bytes(self, rows: Iterable[Sequence[str]]) -> bytes:
        """`rows` as text in this file's form. Put other people's text through `as_text` first."""
        habit = self._quoting_habit()
        lines = [
            self.separator.join(self._write(cell, r, c, habit) for c, cell in enumerate(row))
            for r, row in enumerate(rows)
        ]
        text = self.preamble + "\n".join(lines) + ("\n" if self.final_newline and lines else "")
        text = text.replace("\n", self.newline)
        return text.encode(self.encoding, "replace")

    def _write(self, cell: str, row: int, column: int, habit: Callable[[str], bool]) -> str:
        # A cell that has not changed is written as it was.
        if row < len(self.quoted) and self.rows[row][column : column + 1] == [cell]:
            quote = self.quoted[row][column]
        else:
            quote = habit(cell) or '"' in cell
        cell = re.sub(r"\r\n?", "\n", cell)
        if quote or self.separator in cell or "\n" in cell:
            return '"' + cell.replace('"', '""') + '"'
        return cell

    def _quoting_habit(self) -> Callable[[str], bool]:
        """Whether the file quotes a cell of that kind: empty, a number or text."""
        always: dict[str, bool] = {}
        for row, flags in zip(self.rows, self.quoted, strict=False):
            for cell, quoted in zip(row, flags, strict=False):
                kind = _kind(cell)
                always[kind] = always.get(kind, True) and quoted
        return lambda cell: always.get(_kind(cell), always.get("text", False))


def read_table(
    path: Path,
    what: str,
    encoding: str | None = None,
    is_header: Callable[[list[str]], bool] = any,
) -> Spreadsheet:
    """Read a file that the user named. `what` says which, such as "roster".

    Of a workbook's sheets, it takes the one in which `find_header` finds `is_header`.
    """
    data = read_input(path, what, MAX_BYTES)
    if data.startswith(_WORKBOOK):
        table = _read_workbook(data, f"The {what} {path}", is_header)
    else:
        table = _read_text(data, f"The {what} {path}", encoding)
    if not any(cell.strip() for row in table.rows for cell in row):
        raise InputError(f"The {what} {path} is empty. Check that it is the right file.")
    return table


def _read_workbook(data: bytes, file: str, is_header: Callable[[list[str]], bool]) -> Spreadsheet:
    try:
        sheets = read_sheets(data)
    except ValueError as error:
        raise InputError(f"{file} {error}. Open it and save it as CSV.") from error
    fitting = [title for title, rows in sheets.items() if find_header(rows, is_header) is not None]
    if len(fitting) > 1:
        raise InputError(
            f"{file} has several sheets that could be meant: {', '.join(fitting)}. "
            "Hide the others, or save the right one as CSV."
        )
    title = next(iter([*fitting, *sheets]), "")
    return Spreadsheet(sheets.get(title, []), workbook=data, title=title)


def _read_text(data: bytes, file: str, encoding: str | None) -> Spreadsheet:
    decoded = decode(data, encoding)
    text = decoded.text
    if data.startswith(_OLD_WORKBOOK) or "\0" in text:
        raise InputError(
            f"{file} is an old or locked workbook, or another binary file. "
            "Open it in your spreadsheet and save it as CSV."
        )
    if "\ufffd" in text and not decoded.is_unicode:
        raise InputError(
            f"{file} is not in the encoding {decoded.encoding}. Set another, or save it as UTF-8."
        )
    hint = _SEPARATOR_LINE.match(text)
    preamble = hint.group() if hint else ""
    text = text[len(preamble) :]
    separator = hint.group(1) if hint else _guess_separator(text)
    rows, quoted = _parse(text, separator, file)
    # Python's `utf-16` would write the bytes back in this machine's order.
    is_big_endian = data.startswith(codecs.BOM_UTF16_BE)
    return Spreadsheet(
        rows=rows,
        separator=separator,
        encoding="utf-16-be" if is_big_endian else decoded.encoding,
        is_guessed=not encoding,
        newline=decoded.newline,
        preamble="\ufeff" * is_big_endian + preamble,
        final_newline=text.endswith("\n"),
        quoted=quoted,
    )


def as_text(cell: str) -> str:
    """`cell`, changed if need be so that no spreadsheet runs it and no terminal obeys it."""
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(_FORMULA_STARTS)
    cell = printable(cell.replace("\r\n", "\n"))
    return f"'{cell}" if risky and not _NUMBER.fullmatch(cell) else cell


def header_key(cell: str) -> str:
    """A heading without case, spaces or punctuation: "E-mail Address" is "emailaddress"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", cell)).casefold()


def find_header(rows: Sequence[Sequence[str]], fits: Callable[[list[str]], bool]) -> int | None:
    """The index of the first row whose `header_key`s fit, looking past title and blank rows."""
    for index, row in enumerate(rows[: MAX_ROWS_ABOVE_HEADER + 1]):
        if fits([header_key(cell) for cell in row]):
            return index
    return None


def _kind(cell: str) -> str:
    return "empty" if not cell else "number" if _NUMBER.fullmatch(cell) else "text"


def _guess_separator(text: str) -> str:
    """The one that gives the most rows of one width.

    `csv.Sniffer` is misled by title rows and by names written "Last, First".
    """

    def regularity(separator: str) -> tuple[int, int]:
        reader = csv.reader(io.StringIO(text[:65536]), delimiter=separator, skipinitialspace=True)
        widths = [len(row) for row in reader if len(row) > 1]
        return max(((widths.count(width), width) for width in set(widths)), default=(0, 0))

    return max(_SEPARATORS, key=regularity)


def _parse(text: str, separator: str, file: str) -> tuple[list[list[str]], list[list[bool]]]:
    """Cells and whether each was quoted, which the csv module does not tell."""
    mark = re.escape(separator)
    # A cell is a quoted part, if any, then plain text up to a separator or the line's end.
    pattern = re.compile(rf'(?: *"([^"]*(?:""[^"]*)*)"(?!"))?([^{mark}\n]*)({mark}|\n)')
    rows: list[list[str]] = [[]]
    quoted: list[list[bool]] = [[]]
    for cell in pattern.finditer(text if text.endswith("\n") else text + "\n"):
        inside, rest, end = cell.groups()
        if inside is None and rest.startswith('"'):
            line = text.count("\n", 0, cell.start()) + 1
            raise InputError(
                f"{file} has a quote on line {line} that is never closed. Close or remove it."
            )
        is_blank_line = cell.group() == "\n" and not rows[-1]
        if not is_blank_line:
            rows[-1].append((inside or "").replace('""', '"') + rest)
            quoted[-1].append(inside is not None)
        if end == "\n":
            rows.append([])
            quoted.append([])
    return rows[:-1], quoted[:-1]
