"""A game's frames in the terminal, with every card face up."""

from collections.abc import Sequence

from grader.games.base import Frame, Game
from grader.report.terminal import Screen


def show_frame(
    screen: Screen,
    game: Game,
    players: Sequence[str],
    frames: Sequence[Frame],
    step: int,
    every_hand: bool = True,
) -> None:
    """Without `every_hand`, only the hands that this step changed are listed."""
    frame = frames[step]
    cards = [*frame.center, *(card for hand in frame.hands for card in hand)]
    colors = {card: game.face(card).color for card in cards}
    screen.line()
    screen.prose(frame.text, f"{step + 1}/{len(frames)}  ", "bold")
    rows = [("Table", ". ".join(filter(None, [", ".join(frame.center), frame.status])))]
    for seat, (name, hand) in enumerate(zip(players, frame.hands, strict=False)):
        if every_hand or hand != frames[step - 1].hands[seat]:
            score = f" (score {frame.scores[seat]})" if seat < len(frame.scores) else ""
            rows.append((name, (", ".join(hand) or "no cards") + score))
    screen.facts(rows, colors)


def show_whole_game(
    screen: Screen, game: Game, players: Sequence[str], frames: Sequence[Frame]
) -> None:
    for step in range(len(frames)):
        show_frame(screen, game, players, frames, step, every_hand=step in (0, len(frames) - 1))
