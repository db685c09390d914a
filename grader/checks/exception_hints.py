"""Plain words for the exceptions that a player of any game may throw."""

import re

from grader.languages import LANGUAGES
from grader.languages.hints import first_hint, source_line
from grader.results import Fault
from grader.submission import Program

_KEYBOARD = (
    "Your code reads the keyboard or opens a window, but nobody is there when it is graded. A "
    "player must decide by itself, from the method's parameters. Remove {}."
)
_READS_INPUT = re.compile(r"System\s*\.\s*(in|console)\b|\breadLine\s*\(|\breadln\s*\(|\bstdin\b")
_NO_INPUT_GIVES = re.compile("NullPointer|NumberFormat|NoSuchElement|ValueError|IndexError")
_NOT_WRITTEN = re.compile(
    r"NotImplementedError|UnsupportedOperationException: (?i:.*(implement|not supported yet|todo))"
)
_NO_ARGUMENTS = "The grader makes your player with no arguments, so its constructor must need none."
# The first pattern that the message matches gives the hint.
_HINTS = {
    r"needs a constructor without parameters": _NO_ARGUMENTS,
    r"__init__\(\) missing": "This line makes an object without all that its constructor needs.",
    r"does not implement ([\w.]+)": "Add `implements {0}` to the class.",
    r"InstantiationException": (
        "The class cannot be created. Remove `abstract`, and write every method that it lacks."
    ),
    r"takes \d+ positional arguments? but|missing \d+ required positional": (
        "A method's parameters do not fit the call. Compare it with the starter code, and "
        "remember that `self` comes first."
    ),
    r"No module named '([\w.]+)'": (
        "A player may import only the standard library, the game's module and files that you "
        "hand in. `{0}` is none of these."
    ),
    r"FileNotFound|NoSuchFile": (
        "Only the files that you hand in are there when it is graded. Put this one in your "
        "project's folder, and open it by a path from there, not from the top of your disk."
    ),
    r"Read-only file system|PermissionError|AccessDenied": (
        "A player may read the files that you hand in, but not change them. Keep what it learns "
        "in its own fields."
    ),
    r"StackOverflowError|RecursionError": (
        "A method keeps calling itself. Check that it has a way to stop in this position."
    ),
    r"ConcurrentModificationException|changed size during iteration": (
        "A collection was changed during a loop over it. Loop over a copy."
    ),
    r"NullPointerException|NoneType": (
        "Something on this line has no value yet. Check that it is set before this call, on every "
        "path: a field is safest with a starting value."
    ),
    r"bound must be positive|NoSuchElement|empty (?:sequence|range|list)|(?:sequence|is) empty": (
        "Your code picks from a collection that is empty in this position. Handle that case first."
    ),
    r"IndexOutOfBounds|IndexError": (
        "An index on this line is outside its list or array. Indexes run from 0 to one less than "
        "the length, and a search that finds nothing may have left -1 or an empty list."
    ),
    r"ClassCastException": "Test with `instanceof` before you cast.",
    r"by zero": "This line divides by a count that can be zero. Handle that case first.",
    r"KeyError": "The dictionary has no such key yet. Use `get`, or add the key first.",
    r"UnboundLocalError": "This variable is set on some paths only. Give it a value at the start.",
    r"NameError": (
        "Python does not know this name. Check its spelling and its `import`; a method or field "
        "of your own needs `self.` in front."
    ),
    r"has no attribute '(\w+)'": (
        "This object has no `{0}`. Check the spelling. If it is a field of your own, set it in "
        "`__init__`."
    ),
}


def outside_world_hint(fault: Fault, program: Program) -> str | None:
    """A hint if the cause has nothing to do with the game: input, or code not yet written."""
    if _reads_keyboard(fault, program):
        return _KEYBOARD.format(LANGUAGES[program.language].hints.ways_to_read_keys)
    if _NOT_WRITTEN.search(fault.message):
        return (
            "This method is not written yet, or its name is misspelled. Replace the line that "
            "throws with your own code. A notification that you do not need can be left empty."
        )
    return None


def exception_hint(fault: Fault) -> str:
    if "__init__() missing" in fault.message and not fault.trace:  # The call was ours.
        return _NO_ARGUMENTS
    hint = first_hint(_HINTS, fault.message)
    sentences = [hint] if hint else []
    at_import = any(place.text == "<module>" for place in fault.trace)
    if at_import and not re.match("ModuleNotFound|Import", fault.message):
        sentences.append(
            "This line runs as soon as the file is imported. Put test code, and any call to "
            '`main()`, under `if __name__ == "__main__":`.'
        )
    return " ".join(sentences) or (
        "Read the message and the line where it was thrown, then make the same call in a debugger."
    )


def _reads_keyboard(fault: Fault, program: Program) -> bool:
    if re.search("^EOFError|HeadlessException", fault.message):
        return True
    if not fault.trace or not _NO_INPUT_GIVES.search(fault.message):
        return False
    source = program.sources.get(fault.trace[0].file, "")
    line = source_line(program, fault.trace[0])
    # A Scanner in main() is harmless, so it must be the one that this line uses.
    scanners = re.findall(r"(\w+)\s*=\s*new\s+[\w.]*Scanner\s*\(\s*System\s*\.\s*in\b", source)
    return bool(_READS_INPUT.search(line)) or any(f"{name}.next" in line for name in scanners)
