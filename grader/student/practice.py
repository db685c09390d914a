"""One game in the terminal, among a person, bots and students' players."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from grader.checks.advice import explain
from grader.errors import GraderError, InputError
from grader.games.base import Bot, Game, Prompt, Table
from grader.report.terminal import Screen
from grader.report.terminal_check import show_fault
from grader.report.terminal_game import show_whole_game
from grader.results import Record, Team
from grader.runtime.batching import Block, Steps, play_blocks
from grader.runtime.player import Entrant, Lane, Player
from grader.runtime.playing import Violation, play_game
from grader.runtime.sandbox import Sandbox
from grader.seeds import derive
from grader.student.keyboard import ask

PERSON = "Human"
"""Not "You", because games tell their stories in the third person."""
_MOST_MISREADS = 200


class Person:
    """A seat that is answered from the keyboard."""

    def __init__(self, screen: Screen, game: Game, names: Sequence[str]) -> None:
        self._screen, self._game, self._names = screen, game, names
        self.seen: Record | None = None
        """The game as it stood at their last decision."""

    def __call__(self, table: Table) -> int:
        self.seen = table.record(self._names)
        prompt = self._game.prompt(table, self._names)
        self._screen.line()
        for line in prompt.lines:
            self._screen.prose(line)
        return self._choose(prompt)

    def _choose(self, prompt: Prompt) -> int:
        chosen: list[int] = []
        for _ in range(_MOST_MISREADS):
            left = [place for place in range(len(prompt.options)) if place not in chosen]
            options = [prompt.options[place] for place in left]
            # Numbered, a bid of 2 would be chosen by typing 3.
            are_numbers = bool(prompt.read) and any(each.isdigit() for each in options)
            for number, option in enumerate(() if are_numbers else options, 1):
                self._screen.prose(option, f"  {number:>2}) ")
            due = prompt.choose - len(chosen)
            wanted = "a number" if due == 1 else f"{due} numbers"
            if are_numbers and len(options) == 1:
                wanted = f"your answer, such as {options[0]}"
            elif are_numbers:
                wanted = f"one of {', '.join(options)}"
            reply = ask(self._screen, f"Type {wanted}, or q to quit.")
            picks = [] if are_numbers else _picks(reply, options)
            if not 0 < len(picks) <= due:
                try:
                    if prompt.read and reply:
                        return prompt.read(reply)
                    raise ValueError("That is not one of the choices.")
                except ValueError as refusal:
                    self._screen.prose(str(refusal), style="yellow")
                continue
            chosen += [left[pick] for pick in picks]
            if len(chosen) == prompt.choose:
                return prompt.answer(chosen)
        raise InputError("The input holds no choices. Answer with the number beside an option.")


def _picks(reply: str, options: Sequence[str]) -> list[int]:
    """The places of the options that a reply names, or none if any of it is unclear."""
    if not reply and len(options) == 1:
        return [0]
    # Reversed, so that the name of a card held twice means the first.
    places = {option.lower(): place for place, option in reversed(list(enumerate(options)))}
    places |= {str(place + 1): place for place in range(len(options))}
    words = [reply] if reply in places else re.findall(r"[^\s,]+", reply)
    picks = [places.get(word, -1) for word in words]
    return picks if -1 not in picks and len(set(picks)) == len(picks) else []


@dataclass
class Practice:
    screen: Screen
    game: Game
    lineup: Sequence[str | Entrant]
    """PERSON, a bot's name, or compiled code, for each seat."""
    seed: int
    sandbox: Sandbox

    def play(self) -> None:
        """Play one game. Raises Quit if the person leaves."""
        names = self._names()
        self.screen.prose(f"At the table: {', '.join(names)}. Seed {self.seed}.")
        person = Person(self.screen, self.game, names)
        entrants = {each.id: each for each in self.lineup if isinstance(each, Entrant)}
        players = {key: Player(self.sandbox, self.game, each) for key, each in entrants.items()}
        try:
            block = Block(list(players.values()), lambda: self._steps(person, players))
            finished = play_blocks([block], self.sandbox.limits.crashes).get(0)
        finally:
            for player in players.values():
                player.stop()
        if finished is None:
            failures = [player.failure for player in players.values() if player.failure]
            raise GraderError(" ".join(["The game could not be finished.", *failures]))
        self._show_ending(person, names, *finished)

    def _names(self) -> list[str]:
        """Each seat's name, numbered where several share one."""
        names = [each if isinstance(each, str) else each.id for each in self.lineup]
        return [
            f"{name} {names[: seat + 1].count(name)}" if names.count(name) > 1 else name
            for seat, name in enumerate(names)
        ]

    def _steps(
        self, person: Person, players: Mapping[str, Player]
    ) -> Steps[tuple[Table, list[Violation]]]:
        game = self.game
        if person.seen:
            self.screen.heading("A player's process ended, so the game starts again.", "yellow")
        seats: list[Lane | Bot] = []
        for seat, each in enumerate(self.lineup):
            seed = derive("player", self.seed, seat)
            if isinstance(each, Entrant):
                role = game.interface.competing_role
                seats.append(Lane(players[each.id], role, game.readings[0], seed, keep_output=True))
            else:
                seats.append(person if each == PERSON else game.bot(each, Random(seed)))
        rng = Random(derive("deal", self.seed))
        table = game.new_table(len(seats), rng.randrange(len(seats)), rng)
        return table, (yield from play_game(table, seats))

    def _show_ending(
        self, person: Person, names: Sequence[str], table: Table, violations: Sequence[Violation]
    ) -> None:
        fault = violations[0].fault(names) if violations else None
        frames = self.game.replay(fault.record if fault and fault.record else table.record(names))
        if PERSON in self.lineup:
            self.screen.line()
            already_told = len(self.game.replay(person.seen)) if person.seen else 0
            for frame in frames[already_told:]:
                self.screen.prose(frame.text)
            self.screen.facts(list(zip(names, map(str, frames[-1].scores), strict=False)))
        else:
            show_whole_game(self.screen, self.game, names, frames)
        if fault and isinstance(offender := self.lineup[violations[0].seat], Entrant):
            program = offender.program
            explain(fault, [fault], self.game, program, self.sandbox.limits)
            team = Team(name=offender.id, language=program.language, sources=program.sources)
            show_fault(self.screen, fault, 1, team, self.game)
            self.screen.heading("`grader check` tries many more games, and can say more.", "")
