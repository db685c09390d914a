import html
import re

from hypothesis import given
from hypothesis import strategies as st

from grader.report import listing
from grader.text import printable


@given(
    st.text(st.sampled_from("ab1 \n\t\"'/*#\\<&\x0c\u2028\ufeff"), max_size=60),
    st.sampled_from(["A.java", "a.py"]),
)
def test_coloring_never_moves_a_line_or_changes_its_text(text, path):
    text = f"x{text}x"
    lines = listing.whole_file(path, text)
    plain = [html.unescape(re.sub(r'<i class="\w">|</i>', "", str(line.html))) for line in lines]
    assert plain == printable(text).split("\n")


def test_blank_lines_at_the_top_keep_their_numbers():
    [line] = listing.excerpt("a.py", "\n\nreturn\n", 3, context=0)
    assert (line.number, line.html) == (3, '<i class="k">return</i>')


def test_a_line_that_the_file_lacks_has_no_excerpt():
    assert listing.excerpt("a.py", "x\n", 2) == listing.excerpt("a.py", "x\n", 0) == []


def test_a_huge_file_is_cut_but_keeps_its_marked_lines():
    lines = listing.whole_file("A.java", "x;\n" * 50_000, marked=[30_000])
    assert [(line.number, line.skipped) for line in lines[-3:]] == [
        (2_000, 0),
        (30_000, 27_999),
        (50_000, 19_999),
    ]


def test_an_essay_saved_as_java_is_left_uncolored():
    lines = listing.whole_file("A.java", "this is not a class at all\n" * 1_000)
    assert not any("<" in line.html for line in lines)
