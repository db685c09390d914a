"""The class under test in a project: which of its public methods are entered, and breaking one."""

import ast
import builtins

entered: set[str] = set()
sabotage: tuple[str, int] | None = None
_STAND_INS = {"bool": "True", "str": "'A'", "list": "[]", "set": "set()", "dict": "{}"}


def take_entered() -> list[str]:
    """The methods entered since this was last called."""
    taken = list(entered)
    entered.clear()
    return taken


def public_methods(tree: ast.Module, name: str) -> dict[str, ast.FunctionDef]:
    """By name and line, because a property's getter and setter share a name."""
    return {
        f"{method.name}:{method.lineno}": method
        for found in tree.body
        if isinstance(found, ast.ClassDef) and found.name == name
        for method in found.body
        if isinstance(method, ast.FunctionDef) and not method.name.startswith("_")
    }


def rewrite(tree: ast.Module, name: str) -> None:
    builtins._cardgrader_enter = entered.add
    for key, method in public_methods(tree, name).items():
        added = f"_cardgrader_enter({key!r})"
        if sabotage and sabotage[0] == key:
            added += f"; return {_stand_in(method) if sabotage[1] else None}"
        first = method.body[bool(ast.get_docstring(method)) and len(method.body) > 1]
        steps = ast.parse(added).body
        for node in (node for step in steps for node in ast.walk(step)):
            ast.copy_location(node, first)
        method.body[method.body.index(first) : method.body.index(first)] = steps


def _stand_in(method: ast.FunctionDef) -> str:
    if not any(isinstance(node, ast.Return) and node.value for node in ast.walk(method)):
        return "None"
    declared = ast.unparse(method.returns).partition("[")[0].lower() if method.returns else ""
    return _STAND_INS.get(declared, "1")
