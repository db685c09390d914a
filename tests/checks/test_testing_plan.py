"""Reading testing plans, and the estimate of their worth."""

import io
import re
import subprocess
import sys
import textwrap
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from grader.checks.testing_plan import TEMPLATE, review_plan
from grader.documents import extract, reading
from grader.submission import Document
from tests.support import ROOT

PLANS = {
    path.stem: path.read_text()
    for path in sorted((ROOT / "tests" / "checks" / "fixtures" / "plans").glob("*.txt"))
}
PDF = (ROOT / "submissions" / "SampleBlocker" / "testing.pdf").read_bytes()
LOREM = "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor. "
DIARY = (
    "Yesterday we walked along the river until the rain came, then sheltered under a bridge and "
    "ate our sandwiches while a heron stood in the shallows, as it should, watching for fish."
)


def review(content, name="testing.txt"):
    return review_plan(Document(name, content.encode() if isinstance(content, str) else content))


def saved(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def filled_in(output):
    text = TEMPLATE
    for situation, answer in [
        ("a red seven is on top and we hold one red card among blues", "index 2"),
        ("nothing in the hand matches by color, number or action", "-1, to draw"),
        ("the only legal move is our Wild Draw Four", "index 0"),
        ("an opponent called green after playing a wild", "index 1"),
    ]:
        shown = f" {answer}" if output else " "
        text = text.replace(
            "Situation:\nExpected result:\nActual output:",
            f"Situation: {situation}\nExpected result: {answer}\nActual output:{shown}",
            1,
        )
    return text


@pytest.mark.parametrize("text", [*PLANS.values(), filled_in(True)], ids=[*PLANS, "template"])
def test_a_real_plan_with_output_gets_full_marks(text):
    result = review(text)
    assert (result.fraction, len(result.notes), result.text) == (1, 1, text)


@pytest.mark.parametrize(
    "text",
    [
        filled_in(False),
        re.sub(r"Actual output:\n.*", "Actual output:", PLANS["blocks"]),
        re.sub(r"Actual output:\n.*", "Actual output", PLANS["blocks"]),
        re.sub(r"Actual output:\n.*", "Actual output: TBD", PLANS["blocks"]),
        re.sub(r"(?m)\| \w\w \|$", "| |", PLANS["table"]),
    ],
    ids=["template", "blocks", "no colons", "promised", "table"],
)
def test_a_plan_without_output_gets_at_most_half_and_is_told_why(text):
    result = review(text)
    assert 0.4 <= result.fraction <= 0.5
    assert "actual output" in result.notes[-1]


NOTHING = {
    "empty": "",
    "blank": " \n\t\n",
    "template": TEMPLATE,
    "template twice, rewrapped": textwrap.fill(TEMPLATE, 30) + "\n" + TEMPLATE.upper(),
    "template with dots": TEMPLATE.replace(":\n", ": ...\n"),
    "template with lorem": TEMPLATE.replace(":\n", f": {LOREM}\n"),
    "lorem": LOREM * 50,
    "off topic": DIARY,
    "keywords": "test case expected output actual result passed\n" * 50,
    "numbered keywords": "".join(f"Test {n}: expected output passed\n" for n in range(50)),
}


@pytest.mark.parametrize("kind", NOTHING)
def test_the_template_and_filler_earn_nothing(kind):
    result = review(NOTHING[kind])
    assert (result.fraction, result.unreadable) == (0, False)


def test_repeating_one_test_earns_no_more_than_writing_it_once():
    test = "Test {}: with Red 7 on top we hold a Red 2.\nExpected: 0\nActual: 0\n"
    assert review("".join(map(test.format, range(9)))).fraction == review(test.format(1)).fraction


def test_a_missing_plan_is_a_zero_that_says_what_to_hand_in():
    result = review_plan(None)
    assert (result.fraction, result.file, result.unreadable) == (0, None, False)
    assert "testing.txt" in result.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_any_encoding_reads_the_same(encoding):
    text = "Zoë\u2019s plan\n" + PLANS["blocks"]
    assert review(text.replace("\n", "\r\n").encode(encoding)) == review(text)


def test_rich_text_under_a_txt_name_is_read():
    body = PLANS["blocks"].replace("\n", "\\par\n")
    result = review(r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 " + body + "}")
    assert (result.fraction, result.text) == (1, PLANS["blocks"])


def test_labels_need_no_colons():
    assert review(PLANS["blocks"].replace("output:", "output")).fraction == 1


def test_a_table_in_rich_text_keeps_its_cells():
    text = re.sub(r"(?m)^\|-.*\n|^\| ", "", PLANS["table"])
    body = text.replace("|\n", "\\cell\\row ").replace("|", "\\cell ").replace("\n", "\\par ")
    assert review("{\\rtf1 " + body + "}").fraction == 1


def test_rich_text_escapes_become_their_characters():
    rich = r"{\rtf1\uc1 Zo\'eb\u8217?s\tab\{1\} C:\\par \uc0\u8594  -1\b0 -2}"
    assert review(rich).text == "Zoë\u2019s\t{1} C:\\par \u2192 -1-2"


def test_docx_tables_and_tracked_changes_are_read_from_a_thread():
    document = docx.Document()
    changes = "<w:ins><w:r><w:t>Kept</w:t></w:r></w:ins><w:del><w:r><w:t>Cut</w:t></w:r></w:del>"
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{changes}</w:p>"))
    table = document.add_table(0, 5)
    for line in PLANS["table"].split("\n"):
        if line.startswith("| "):
            for cell, text in zip(table.add_row().cells, line.split("|")[1:], strict=False):
                cell.text = text
        elif "|" not in line:
            document.add_paragraph(line)
    with ThreadPoolExecutor() as pool:
        result = pool.submit(review, saved(document.save), "testing.docx").result()
    assert result.fraction == 1
    assert result.text.startswith("Kept\nCase | Trick | Hand | Expected | Actual\n")


def test_a_table_in_a_pdf_is_read_whatever_the_file_is_called():
    with zipfile.ZipFile(ROOT / "submissions" / "SampleRainbow.zip") as archive:
        assert review(archive.read("testing.pdf"), "testing.docx").fraction == 1


def blank_pdf():
    writer = pypdf.PdfWriter()
    writer.add_blank_page(100, 100)
    return saved(writer.write)


def locked_pdf():
    writer = pypdf.PdfWriter(io.BytesIO(PDF))
    writer.encrypt("secret")
    return saved(writer.write)


def picture_docx():
    document = docx.Document()
    document.add_paragraph("Our tests:")
    document.add_picture(io.BytesIO(b"GIF89a\x01\0\x01\0" + bytes(30)))
    return saved(document.save)


def pages_file():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("Index/Document.iwa", bytes(9))
    return stream.getvalue()


def swollen_docx():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(101 * 1024**2))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("testing.pdf", lambda: PDF[:2000], "damaged"),
        ("testing.pdf", lambda: b"not a pdf", "damaged"),
        ("testing.pdf", blank_pdf, "no text"),
        ("testing.pdf", locked_pdf, "password"),
        ("testing.docx", lambda: b"PK\x03\x04 cut short", "damaged"),
        ("testing.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "old format"),
        ("testing.gif", lambda: b"GIF89a\x01\0\x01\0" + bytes(30), "is a picture"),
        ("testing.pdf", lambda: b"\xff\xd8\xff\xe0" + bytes(30), "is a picture"),
        ("testing.gdoc", lambda: b'{"doc_id": "1a2b"}', "format that the grader does not read"),
        ("testing.pages", pages_file, "format that the grader does not read"),
        ("testing.md", lambda: f"{filled_in(False)}![output](run.png)", "pictures"),
        ("testing.docx", picture_docx, "pictures"),
        ("testing.docx", swollen_docx, "unpacks to over"),
        ("testing.txt", lambda: bytes(range(32)) * 9, "does not hold text"),
        ("testing.txt", lambda: bytes(reading.MAX_BYTES + 1), "over 30 MB"),
    ],
)
def test_an_unreadable_plan_is_left_to_the_instructor(name, make, cause):
    result = review(make(), name)
    assert result.unreadable
    assert cause in result.notes[0]


def test_a_parser_that_runs_out_of_memory_does_not_call_the_file_damaged():
    try:
        try:
            raise MemoryError
        except MemoryError as error:
            raise ValueError("bad stream") from error
    except ValueError as wrapped:
        assert extract.reason_for(wrapped) == extract.TOO_HEAVY
    assert extract.reason_for(ValueError()) == extract.DAMAGED


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_parsers_memory_does_not_grow_with_the_machines_cores():
    code = (
        "from grader.documents.extract import limit_resources; limit_resources(); "
        "import openpyxl, os; print(len(os.listdir('/proc/self/task')))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"1"


def test_a_parser_that_misses_its_deadline_is_stopped(monkeypatch):
    monkeypatch.setattr(reading, "DEADLINE_SECONDS", 0.001)
    result = review(PDF, "testing.pdf")
    assert result.unreadable
    assert "too much time" in result.notes[0]


def test_a_plan_followed_by_a_huge_log_keeps_its_mark():
    log = "".join(f"Player {turn % 4} plays a card é on turn {turn}\n" for turn in range(99_999))
    result = review(PLANS["blocks"] + log)
    assert (result.fraction, len(result.text)) == (1, 50_000)
    assert "é" in result.text
