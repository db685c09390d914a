"""What the games' advice and snippets have in common.

A `player_class` is written as in `Program.classes`.
"""

EXCEPTION_RULE = "An exception that escapes a call loses the game."


def java_constructor(player_class: str) -> str:
    """Code that makes the player. A nested class has a `$` in its name, but a dot in source."""
    return f"new {player_class.replace('$', '.')}()"


def python_import(player_class: str) -> str:
    """The line that `python_constructor` needs. A nested class comes with its outermost one."""
    module, _, name = player_class.partition(":")
    return f"from {module} import {name.partition('.')[0]}"


def python_constructor(player_class: str) -> str:
    return f"{player_class.partition(':')[2]}()"
