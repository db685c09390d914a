"""Mechanical disguises of a player. They use real parsers, and share nothing with the detector."""

import ast
import random
import re
from collections.abc import Callable

from ast_grep_py import SgNode, SgRoot

Disguise = Callable[[str, random.Random], str]

_FIXED = re.compile(
    r"make_?choice|pick_?color|start_?game|player_?(plays|picks|draws)|deck_?shuffles"
    r"|main|self|__\w+__",
    re.IGNORECASE,
)
_JAVA_DECLARATIONS = (
    *("variable_declarator", "formal_parameter", "method_declaration", "class_declaration"),
    *("enhanced_for_statement", "instanceof_expression"),
)
_OPERATORS = ("+", "-", "*", "%", "^", "&", "|")


def _fresh_names(names: set[str], rng: random.Random) -> dict[str, str]:
    return {n: f"v{rng.getrandbits(40):x}" for n in sorted(names) if not _FIXED.fullmatch(n)}


def _formula(rng: random.Random) -> str:
    terms = [f"{rng.choice('abc')} {rng.choice(_OPERATORS)}" for _ in range(rng.randint(3, 8))]
    return f"{' '.join(terms)} {rng.randrange(1, 99)}"


def _java(text: str) -> SgNode:
    return SgRoot(text, "java").root()


def _java_rename(text: str, rng: random.Random) -> str:
    root = _java(text)
    declared = [node.field("name") for k in _JAVA_DECLARATIONS for node in root.find_all(kind=k)]
    declared += [node.field("parameters") for node in root.find_all(kind="lambda_expression")]
    fresh = _fresh_names({node.text() for node in declared if node}, rng)
    words = root.find_all(any=[{"kind": "identifier"}, {"kind": "type_identifier"}])
    return root.commit_edits([w.replace(fresh[w.text()]) for w in words if w.text() in fresh])


def _java_reformat(text: str, rng: random.Random) -> str:
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)
    text = re.sub(r"\{\s*(return[^;{}]*;)\s*\}(?=\s*(if|else|for|return)\b)", r"\1", text)
    text = text.replace("private ", "").replace("(Card ", "(final Card ")
    return re.sub(r"\s*\n\s*", lambda _: rng.choice([" ", "\n", "\n\n\t"]), text)


def _java_comment(text: str, rng: random.Random) -> str:
    return re.sub(r"(?<=[;{])\n", lambda _: f" // it's {_formula(rng)}\n/* next */\n", text)


def _java_reorder(text: str, rng: random.Random) -> str:
    root = _java(text)
    methods = [n for n in _java_body(root).children() if n.kind() == "method_declaration"]
    texts = rng.sample([method.text() for method in methods], len(methods))
    return root.commit_edits([m.replace(new) for m, new in zip(methods, texts, strict=True)])


def _java_body(root: SgNode) -> SgNode:
    return root.find_all(kind="class_body")[0]


def _java_add_methods(text: str, rng: random.Random) -> str:
    root = _java(text)
    junk = "".join(
        f"int extra{n}(int a, int b, int c) {{\nif (a > ({_formula(rng)})) b = {_formula(rng)};\n"
        f"return {_formula(rng)};\n}}\n"
        for n in range(20)
    )
    body = _java_body(root)
    return root.commit_edits([body.replace(body.text()[:-1] + junk + "}")])


def _java_interleave(junk: Callable[[int], str], share: float) -> Disguise:
    def disguise(text: str, rng: random.Random) -> str:
        blocks = _java(text).find_all(kind="block")
        starts = sorted(n.range().start.index for b in blocks for n in b.children()[1:-1])
        for start in reversed(starts):
            if rng.random() < share:
                text = f"{text[:start]}{junk(start)}\n{text[start:]}"
        return text

    return disguise


def _losing(marks: str) -> Disguise:
    """Lose one of each of these marks of punctuation."""

    def disguise(text: str, rng: random.Random) -> str:
        for mark in marks:
            place = rng.choice([found.start() for found in re.finditer(re.escape(mark), text)])
            text = text[:place] + text[place + 1 :]
        return text

    return disguise


def _python_rename(text: str, rng: random.Random) -> str:
    tree = ast.parse(text)
    nodes = list(ast.walk(tree))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    members = [n for n in nodes if isinstance(n, ast.Attribute) and ast.unparse(n.value) == "self"]
    fresh = _fresh_names(own | {member.attr for member in members}, rng)
    for node in nodes:
        for field in ("id", "arg", "name", *(["attr"] if node in members else [])):
            if not isinstance(node, ast.keyword) and getattr(node, field, None) in fresh:
                setattr(node, field, fresh[getattr(node, field)])
    return ast.unparse(tree)


def _python_reformat(text: str, rng: random.Random) -> str:
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = ast.Name("object")
            for argument in node.args.args[1:]:
                argument.annotation = None if argument.annotation else ast.Name("object")
    text = ast.unparse(tree).replace("    ", "\t")
    return re.sub(r"(?m)^(\t*(?:el)?if) (.*):$", r"\1 (\n\2\n):", text)


def _python_comment(text: str, rng: random.Random) -> str:
    text = re.sub(r"(?m)^(\s*)(def .*:)\n(\s+)", r'\1\2\n\3"""Our own work."""\n\3', text)
    return re.sub(r"(?m)(?<=[:)\]])$", lambda _: f"  # it's {_formula(rng)}", text)


def _python_reorder(text: str, rng: random.Random) -> str:
    tree = ast.parse(text)
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            rng.shuffle(node.body)
    return ast.unparse(tree)


def _python_add_methods(text: str, rng: random.Random) -> str:
    return text + "".join(
        f"\n\ndef extra{n}(a, b, c):\n    if a > {_formula(rng)}:\n        b = {_formula(rng)}\n"
        f"    return {_formula(rng)}\n"
        for n in range(20)
    )


def _python_interleave(junk: Callable[[int], str], share: float) -> Disguise:
    def disguise(text: str, rng: random.Random) -> str:
        tree = ast.parse(text)
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.FunctionDef | ast.For | ast.If | ast.While):
                for place, old in reversed(list(enumerate(node.body))):
                    if rng.random() < share:
                        node.body[place:place] = ast.parse(junk(old.lineno)).body
        return ast.unparse(tree)

    return disguise


_STEPS: dict[str, tuple[Disguise, Disguise]] = {
    "reordered methods": (_java_reorder, _python_reorder),
    "added methods": (_java_add_methods, _python_add_methods),
    "unused variables and printing between all lines": (
        _java_interleave(lambda n: f"int pad{n} = {n}; System.out.print(pad{n});", 1),
        _python_interleave(lambda n: f"pad{n} = {n}\nprint(pad{n})", 1),
    ),
    "idle calls before a third of the lines": (
        _java_interleave(lambda n: f"Math.abs({n});", 1 / 3),
        _python_interleave(lambda n: f"abs({n})", 1 / 3),
    ),
    "renamed": (_java_rename, _python_rename),
    "reformatted": (_java_reformat, _python_reformat),
    "new comments": (_java_comment, _python_comment),
    "does not compile": (_losing(";)("), _losing(":)(")),
}
EVERYTHING = "all of these"
DISGUISES = [*_STEPS, EVERYTHING]


def disguised(text: str, language: str, name: str, seed: int = 0) -> str:
    rng = random.Random(f"{seed} {name} {text}")
    for step in _STEPS if name == EVERYTHING else [name]:
        in_java, in_python = _STEPS[step]
        text = in_java(text, rng) if language == "java" else in_python(text, rng)
    return text
