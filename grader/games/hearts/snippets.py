"""Code that makes a failing call again, for a debugger."""

from collections.abc import Sequence

from grader.games.explaining import java_constructor, python_constructor, python_import
from grader.games.hearts.engine import COMPASS
from grader.games.hearts.interface import PASS_CALL, PLAY_CALL
from grader.games.hearts.tricks import SEATS
from grader.results import Example
from grader.submission import Language


def snippet(example: Example, language: Language, player_class: str) -> str:
    write = _java if language == "java" else _python
    return "\n".join(write(example, player_class))


def _java(example: Example, player_class: str) -> list[str]:
    lines = [
        "// Put this in a main(), and import hearts.testing.Position.",
        "// Position is in lib/hearts.jar, which `grader init` writes.",
        f"var robot = {java_constructor(player_class)};",
    ]
    hand = f'Position.cards("{" ".join(example.hand)}")'
    if example.call == PASS_CALL:
        lines.append(f"System.out.println(robot.getCardsToPass({hand}));")
    elif example.call == PLAY_CALL:
        plays = "\n    + ".join(_tricks(example))
        broken = str(example.state["hearts_broken"]).lower()
        lines.append(f"Position game = Position.after(\n    {plays}, {broken});")
        lines.append(f"System.out.println(robot.getCardToPlay(game, {_names(example)}, {hand}));")
    return lines


def _python(example: Example, player_class: str) -> list[str]:
    lines = [
        "# Save this beside your robot, and run it.",
        "from hearts import GameState, cards",
        python_import(player_class),
        "",
        f"robot = {python_constructor(player_class)}",
    ]
    hand = f'cards("{" ".join(example.hand)}")'
    if example.call == PASS_CALL:
        lines.append(f"print(robot.get_cards_to_pass({hand}))")
    elif example.call == PLAY_CALL:
        plays = "\n    ".join(_tricks(example))
        broken = example.state["hearts_broken"]
        lines.append(f"game = GameState.after(\n    {plays},\n    hearts_played={broken},\n)")
        lines.append(f"print(robot.get_card_to_play(game, {_names(example)}, {hand}))")
    return lines


def _tricks(example: Example) -> Sequence[str]:
    """A string literal for each trick."""
    plays = [f"{COMPASS[seat]}:{card} " for seat, card in example.state["plays"]]
    return [f'"{"".join(plays[at : at + SEATS])}"' for at in range(0, len(plays), SEATS)]


def _names(example: Example) -> str:
    return ", ".join(f'"{COMPASS[example.state[key]]}"' for key in ("seat", "passed_to"))
