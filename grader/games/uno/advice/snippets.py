"""Code that makes a failing call again, for a debugger.

A new player hears what `exam.staging.stage` tells one, so a shrunk fault recurs exactly.
"""

from collections.abc import Sequence

from grader.games.explaining import java_constructor, python_constructor, python_import
from grader.games.uno.advice.examples import is_number, is_wild, rank, situation
from grader.games.uno.cards import COLORS, NAME, RANKS
from grader.games.uno.interface import HAND_NOTIFICATIONS, INTERFACE, STACK, SWAP
from grader.games.uno.rules import UnoRules
from grader.results import Example
from grader.submission import Language
from grader.text import snake_case

_OPENING_COLOR = COLORS[0]
_OPENING = f"{_OPENING_COLOR} 0"


class _JavaSnippet:
    def __init__(self, player_class: str) -> None:
        self.lines = [
            "// Put this in your main(), with `import uno.*;` at the top of the file.",
            f"Player player = {java_constructor(player_class)};",
        ]

    def color(self, name: str) -> str:
        return f"ColoredCard.Color.{name.upper()}"

    def card(self, name: str) -> str:
        face = RANKS[rank(name)]
        color = "" if is_wild(name) else self.color(name.split()[0])
        if is_number(name):
            return f"new NumberedCard({face}, {color})"
        return f"new {face.replace(' ', '')}Card({color})"

    def top(self, name: str) -> None:
        self.lines.append(f"Card top = {self.card(name)};")

    def hand(self, cards: Sequence[str], live: bool) -> str:
        listed = f"java.util.List.of({_listed(cards)})"
        made = f"new java.util.ArrayList<>({listed})" if live else listed
        self.lines += f"java.util.List<Card> hand = {made};".split("\n")
        return "java.util.Collections.unmodifiableList(hand)" if live else "hand"

    def numbers(self, values: Sequence[int]) -> str:
        return f"new int[] {{{', '.join(map(str, values))}}}"

    def add(self, card: str) -> None:
        self.lines.append(f"hand.add({card});")

    def remove_top(self) -> None:
        self.lines.append("hand.remove(top);")

    def call(self, method: str, *arguments: str, show: bool = False) -> None:
        call = f"player.{method}({', '.join(arguments)})"
        self.lines.append(f"System.out.println({call});" if show else f"{call};")


class _PythonSnippet:
    def __init__(self, player_class: str) -> None:
        self.lines = [
            "# Save this beside your player, and run it.",
            "from uno import Card, Color, Kind",
            python_import(player_class),
            "",
            f"player = {python_constructor(player_class)}",
        ]

    def color(self, name: str) -> str:
        return f"Color.{name.upper()}"

    def card(self, name: str) -> str:
        face = RANKS[rank(name)]
        color = "None" if is_wild(name) else self.color(name.split()[0])
        kind = f"NUMBER, {face}" if is_number(name) else face.upper().replace(" ", "_")
        return f"Card({color}, Kind.{kind})"

    def top(self, name: str) -> None:
        self.lines.append(f"top = {self.card(name)}")

    def hand(self, cards: Sequence[str], live: bool) -> str:
        self.lines += f"hand = [{cards[0] if len(cards) == 1 else _listed(cards)}]".split("\n")
        return "hand"

    def numbers(self, values: Sequence[int]) -> str:
        return str(list(values))

    def add(self, card: str) -> None:
        self.lines.append(f"hand.append({card})")

    def remove_top(self) -> None:
        self.lines.append("hand.pop()")

    def call(self, method: str, *arguments: str, show: bool = False) -> None:
        call = f"player.{snake_case(method)}({', '.join(arguments)})"
        self.lines.append(f"print({call})" if show else call)


_Snippet = _JavaSnippet | _PythonSnippet


def snippet(example: Example, language: Language, player_class: str, rules: UnoRules) -> str:
    code = _JavaSnippet(player_class) if language == "java" else _PythonSnippet(player_class)
    call, top = example.call, example.top
    if call != "constructor":
        code.call("deckShuffles")
    if call in ("makeChoice", STACK) and top:
        _card_choice(code, example, top, rules)
    elif call == "pickColor" and top:
        _color_pick(code, example, top)
    elif call == SWAP and top:
        _swap(code, example, top)
    elif call in INTERFACE.notifications + HAND_NOTIFICATIONS:
        arguments = [_argument(code, text) for text in example.arguments]
        if not all(arguments):
            return ""
        if call != "startGame":
            code.call("startGame", str(example.seats), "0", code.card(_OPENING))
        code.call(call, *arguments)
    elif call != "constructor":
        return ""
    return "\n".join(code.lines)


def _card_choice(code: _Snippet, example: Example, top: str, rules: UnoRules) -> None:
    color = code.color(example.color or _OPENING_COLOR)
    code.call("startGame", str(example.seats), "0", code.card(_OPENING))
    code.top(top)
    code.call("playerPlays", str(example.seats - 1), "top")
    if is_wild(top) and rules.wild_sets_color:
        code.call("playerPicks", color)
    cards = [code.card(name) for name in example.hand]
    held = len(cards) - example.state.get("drawn", 0)
    hand = code.hand(cards[:held], live=held < len(cards))
    if held < len(cards):
        code.call("makeChoice", "top", hand, color)
    for card in cards[held:]:
        code.add(card)
        code.call("playerDraws", "0")
    last = str(example.state["penalty"]) if example.call == STACK else color
    code.call(example.call, "top", hand, last, show=True)


def _swap(code: _Snippet, example: Example, seven: str) -> None:
    seat = str(example.state["seat"])
    _play_from_hand(code, example, seven, seat)
    code.call(SWAP, seat, code.numbers(example.state["hand_sizes"]), show=True)


def _play_from_hand(code: _Snippet, example: Example, card: str, seat: str) -> None:
    """Players read the hand that they saved when they chose the card, which has left it since."""
    color = _OPENING_COLOR if is_wild(card) else card.split()[0]
    opening = code.card(_OPENING if is_wild(card) else f"{color} 1")
    code.call("startGame", str(example.seats), seat, opening)
    code.top(card)
    hand = code.hand([*(code.card(name) for name in example.hand), "top"], live=True)
    if penalty := example.state.get("stacked_on"):
        code.call("playerPlays", str(example.seats - 1), code.card(card))
        code.call("playerPicks", code.color(color))
        code.call(STACK, code.card(card), hand, str(penalty))
    else:
        code.call("makeChoice", opening, hand, code.color(color))
    code.remove_top()
    code.call("playerPlays", seat, "top")


def _color_pick(code: _Snippet, example: Example, wild: str) -> None:
    if situation(example) == "pick_on_opening":
        code.call("startGame", str(example.seats), "0", code.card(wild))
    else:
        _play_from_hand(code, example, wild, "0")
    code.call("pickColor", show=True)


def _argument(code: _Snippet, text: str) -> str:
    """A notification's argument as code. It came from the sandbox, so it may be anything."""
    if text in COLORS:
        return code.color(text)
    if text in NAME:
        return code.card(text)
    return text if text == "-1" or (text.isascii() and text.isdecimal()) else ""


def _listed(cards: Sequence[str]) -> str:
    return ",".join(f"\n    {card}" for card in cards)
