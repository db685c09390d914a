"""A course's own Checkstyle configuration."""

import pytest

from grader.checks.style import require_tools, review_style, style_inputs
from grader.errors import InputError
from grader.games.uno.interface import INTERFACE
from grader.rubric.style import StyleSettings
from tests.support import ROOT

CONFIGURATION = ROOT / "tests" / "checks" / "fixtures" / "style" / "course.xml"

OLD = """\
/** Breaks one rule of the course's, and one that the course shares with us. */
class Old {
    /** Answers with an index. */
    public int makeChoice(Card top) {
        return top == null ? -1 : 77;
    }

    public void deckShuffles() {
    }

    public static void main(String[] args) {
        System.exit(args == null ? 55 : 66);
    }
}
class Bare {
}
"""
NEW = "record New(int a) {\n    int b() {\n        return a instanceof B(int c) when;\n    }\n}\n"


def review(sources, **settings):
    settings = StyleSettings(checkstyle=CONFIGURATION, **settings)
    return review_style(sources, "java", INTERFACE, settings)


@pytest.mark.checkstyle
def test_it_adds_findings_but_spares_main_the_handout_and_syntax_it_cannot_parse():
    result = review({"-a b/Öld.java": OLD, "New.java": NEW})
    assert [(f.file, f.line, f.rule) for f in result.findings] == [
        ("-a b/Öld.java", 5, "checkstyle"),
        ("-a b/Öld.java", 5, "magic_number"),
        ("-a b/Öld.java", 15, "documentation"),
        ("New.java", 1, "documentation"),
    ]
    assert result.findings[0].message == "Avoid inline conditionals. (AvoidInlineConditionals)"
    assert "Checkstyle cannot parse New.java" in result.notes[-1]


@pytest.mark.checkstyle
def test_it_can_replace_the_built_in_rules():
    result = review({"Old.java": OLD}, checkstyle_only=True)
    assert [(f.line, f.rule) for f in result.findings] == [(5, "checkstyle")] * 2
    assert result.fraction == 0.96


@pytest.mark.checkstyle
def test_a_broken_configuration_is_refused_up_front(tmp_path):
    path = tmp_path / "course.xml"
    path.write_text(CONFIGURATION.read_text().replace("EmptyBlock", "NoSuchCheck"))
    with pytest.raises(InputError, match=r"course\.xml.*NoSuchCheck"):
        require_tools(StyleSettings(checkstyle=path))


@pytest.mark.checkstyle
def test_files_that_the_configuration_names_are_found_and_count_as_inputs(tmp_path):
    path, header = tmp_path / "cours é.xml", tmp_path / "header.txt"
    module = '<module name="Header"><property name="headerFile" value="${config_loc}/header.txt"/>'
    walker = '<module name="TreeWalker">'
    path.write_text(CONFIGURATION.read_text().replace(walker, f"{module}</module>{walker}"))
    settings = StyleSettings(checkstyle=path)
    header.write_text("// One\n")
    require_tools(settings)
    before = style_inputs(settings)
    header.write_text("// Two\n")
    assert style_inputs(settings) != before


def test_a_missing_configuration_or_command_is_refused_up_front(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    require_tools(StyleSettings())
    with pytest.raises(InputError, match="Cannot read the Checkstyle configuration"):
        require_tools(StyleSettings(checkstyle=tmp_path / "none.xml"))
    with pytest.raises(InputError, match="`checkstyle` is not installed"):
        require_tools(StyleSettings(checkstyle=CONFIGURATION))
