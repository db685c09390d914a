"""Plain words for the mistakes that beginners make most in Python."""

import re

from grader.games.base import Interface
from grader.languages.hints import Hints, source_line
from grader.languages.python.version import version_warnings
from grader.results import Fault
from grader.submission import Program
from grader.text import snake_case

_COMPILE_ERRORS = {
    r"unicodeescape": (
        "Python reads `\\u` and `\\U` in a string or docstring as the start of a character code, "
        "so a Windows path such as `C:\\Users` breaks the file. Write the path with `/`."
    ),
    r"TabError": "The file mixes tabs and spaces. Have your editor convert the tabs to spaces.",
    r"expected an indented block": (
        "The block that starts above this line is empty. Indent its body, or write `pass`."
    ),
    r"IndentationError": "This line's indentation does not line up with the block that it is in.",
    r"invalid (?:non-printable )?character": (
        "This line holds a character that Python does not accept, such as a curly quote pasted "
        "from a document. Type the line again."
    ),
    r"SyntaxError": (
        "Look at this line and the one before for a missing `:`, bracket or quote, or for `=` "
        "where `==` was meant."
    ),
}
_NEWER_LINES = re.compile(r"^\s*(type\s+\w+.*=|(def|class)\s+\w+\[|except\s*\*)")
_NEWER_NAMES = re.compile(
    r"'(batched|override|sumprod|binomialvariate|StrEnum|Self|Never|assert_never|tomllib|TypeIs)'"
)


class PythonHints(Hints):
    compile_errors = _COMPILE_ERRORS
    ways_to_exit = "`sys.exit()`, `exit()` or `quit()`"
    ways_to_read_keys = "`input()`"
    ways_to_reach_streams = "`os.write` or `os.close`"
    way_to_print = "`print`"
    version_warnings = staticmethod(version_warnings)

    def player_file(self, interface: Interface) -> str:
        base = f"{interface.python_module}.{interface.python_class}"
        return f"a `.py` file with a class that extends `{base}`"

    def seems_newer(self, program: Program, fault: Fault) -> bool:
        if fault.code != "compile_error":  # Python finds a name missing only when the code runs.
            is_missing = re.match("(Import|Attribute|ModuleNotFound)Error", fault.message)
            return bool(is_missing and _NEWER_NAMES.search(fault.message))
        line, error = source_line(program, fault.trace[0]), fault.trace[0].text
        # Before 3.12, an f-string's braces could hold neither its own quote nor a backslash.
        reused_quotes = re.search(r"""\bf(["'])[^"']*\{[^}]*\1""", line)
        return bool(_NEWER_LINES.search(line) or reused_quotes or "include a backslash" in error)

    def as_spelled(self, snippet: str, program: Program, interface: Interface) -> str:
        # Python players may spell their methods as Java does.
        for name in (*interface.decisions, *interface.notifications):
            if any(re.search(rf"\bdef +{name}\b", text) for text in program.sources.values()):
                snippet = snippet.replace(f".{snake_case(name)}(", f".{name}(")
        return snippet
