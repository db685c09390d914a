"""Turns the outcomes of the exam into parts of the four categories, and into evidence."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from grader.games.base import CONSEQUENCE, Outcome, tally
from grader.games.hearts import situations
from grader.games.hearts.cards import NAME, members, spelled
from grader.games.hearts.choices import RobotChoice
from grader.games.hearts.exam.scenes import ExamTable, table_of
from grader.games.hearts.interface import PREDICTABLE, RANDOM, ROLES, SMART, robot_name
from grader.games.hearts.narration import reopen
from grader.games.hearts.strategy import (
    RULES,
    Agreement,
    clearest,
    compare,
    contradiction,
    rule_for,
)
from grader.games.hearts.superiority import Race
from grader.games.hearts.tricks import SEATS
from grader.games.hearts.uniformity import DISCARDS, FOLLOWS, KINDS, LEADS, PASSES, biases, kind_of
from grader.results import Fault, Part, Record
from grader.text import count

LEGALITY, UNIFORMITY, STRATEGY, SUPERIORITY = CATEGORIES = (
    "legality",
    "uniformity",
    "strategy",
    "superiority",
)
GAMES_IN_A_ROW = 10
"""The fewest whole games by one object from which uniformity can be judged."""
_FEWEST_CHOICES = 30
_HANDS = "strategy_hands"
_UNIFORM = {
    PASSES: "Passes are uniform",
    LEADS: "Leads are uniform",
    FOLLOWS: "Following suit is uniform",
    DISCARDS: "Discards are uniform",
}

Marks = Iterator[Part | Fault]


def games_part(role: str) -> str:
    return f"{role}_games"


def robot(role: str, outcomes: Sequence[Outcome], own_category: Marks) -> Marks:
    """All of one robot's marks."""
    found = [*_legality(role, outcomes), *own_category]
    if outcomes:
        yield from found
        return
    parts = [part for part in found if isinstance(part, Part)]
    missing = Fault(code="no_player", role=role, message=f"No class fills the role {role}.")
    yield from _unmeasured(parts, missing, f"No {robot_name(role)} was found.")


def _legality(role: str, outcomes: Sequence[Outcome]) -> Marks:
    """A role's third: half by situation, and half for whole games finished."""
    name, half = robot_name(role), 0.5 / len(ROLES)
    titles = {f"{role}_{key}": f"{name}, {title}" for key, title in situations.TITLES.items()}
    parts = tally(outcomes, LEGALITY, titles, half)
    yield from parts
    # Every legal robot meets each situation, so only its own faults can have kept it from one.
    yield Fault(code=CONSEQUENCE, role=role, parts={p.id: 1 for p in parts if not p.tried})
    whole = _whole(outcomes)
    yield Part(
        id=games_part(role),
        category=LEGALITY,
        title=f"{name}, whole games finished without a fault",
        share=half,
        tried=len(whole),
        failed=sum(bool(outcome.failed_in) for outcome in whole),
        capped=False,
    )


def uniformity(stream: Sequence[Outcome]) -> Marks:
    parts = {
        kind: Part(id=f"uniform_{kind}", category=UNIFORMITY, title=title, share=1 / len(KINDS))
        for kind, title in _UNIFORM.items()
    }
    # A fault discards the robot object, and the next game has a new one.
    by_object: list[list[Outcome]] = [[]]
    for outcome in stream:
        if outcome.failed_in:
            by_object.append([])
        else:
            by_object[-1].append(outcome)
    longest = max(by_object, key=len)
    if (games := len(_whole(longest))) < GAMES_IN_A_ROW:
        why = (
            f"Judging its choices takes {GAMES_IN_A_ROW} whole games in a row without a fault, "
            f"and its longest run was {games}."
        )
        yield from _unfinished(RANDOM, parts.values(), why)
        return
    choices = [choice for outcome in longest for choice in table_of(outcome).choices]
    found = biases(choices, objects=len(stream))
    free = Counter(kind_of(choice) for choice in choices if choice.is_free)
    for kind, part in parts.items():
        part.tried = int(kind in found or free[kind] >= _FEWEST_CHOICES)
        part.failed = int(kind in found)
        part.detail = str(found.get(kind, f"No bias shows in {count(free[kind], 'choice')}."))
    yield from _share_out(RANDOM, parts.values())
    if found:
        yield Fault(
            code="not_uniform",
            role=RANDOM,
            count=len(found),
            parts={parts[kind].id: 1 for kind in found},
            message="\n".join(f"{k.capitalize()}: {found[k]}" for k in KINDS if k in found),
            record=_record(table_of(_whole(longest)[0])),
        )


def strategy(outcomes: Sequence[Outcome], also: Sequence[Outcome] = ()) -> Marks:
    """Half by rule, and half for hands played entirely by the strategy. `also` are short games."""
    parts = {
        rule: Part(id=f"strategy_{rule}", category=STRATEGY, title=title, share=0.5 / len(RULES))
        for rule, title in RULES.items()
    }
    title = "Hands in which every play follows the strategy"
    hands = Part(id=_HANDS, category=STRATEGY, title=title, share=0.5, capped=False)
    tables = map(table_of, [*outcomes, *also])
    made = [(table, choice) for table in tables for choice in table.choices]
    agreements = compare([choice for _, choice in made])
    for rule, part in parts.items():
        part.tried, part.failed = agreements[rule].tried, len(agreements[rule].departures)
    if why := _too_few_finished(outcomes) or _too_few_reached(parts.values()):
        yield from _unfinished(PREDICTABLE, [*parts.values(), hands], why)
        return
    yield from _share_out(PREDICTABLE, parts.values())
    hand_of = [(table, choice.hand_number) for table, choice in made]
    spoiled = set()
    for rule, agreement in agreements.items():
        part = parts[rule]
        if agreement.departures:
            own = {hand_of[departure.place] for departure in agreement.departures}
            spoiled |= own
            fault = _departure(rule, agreement, made)
            fault.parts = {part.id: part.failed, _HANDS: len(own)}
            yield fault
    hands.tried, hands.failed = len(set(hand_of)), len(spoiled)
    yield hands


def race(outcomes: Sequence[Outcome]) -> Race:
    result = Race()
    for table in (table_of(outcome) for outcome in outcomes if not outcome.failed_in):
        result.add([table.line_up[seat] for seat in table.winners])
    return result


def superiority(outcomes: Sequence[Outcome]) -> Marks:
    """All for a lead beyond luck, and half for a race that is too close to call."""
    level, ahead = (
        Part(id=key, category=SUPERIORITY, title=title, share=0.5)
        for key, title in (
            ("not_outplayed", "No other type of robot clearly wins more games"),
            ("wins_the_most", "It wins the most games, by more than luck"),
        )
    )
    if why := _too_few_finished(outcomes):
        yield from _unfinished(SMART, [level, ahead], why)
        return
    result = race(outcomes)
    level.tried = ahead.tried = 1
    level.failed, ahead.failed = int(result.behind), int(not result.ahead)
    ahead.detail = str(result) + ("" if result.ahead or result.behind else " That could be luck.")
    yield from (level, ahead)
    if ahead.failed:
        lost = [t for t in map(table_of, outcomes) if t.winners and t.seat not in t.winners]
        yield Fault(
            code="not_superior",
            role=SMART,
            parts={level.id: level.failed, ahead.id: 1},
            message=ahead.detail,
            record=_record(lost[0]) if lost else None,
        )


def _whole(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if table_of(outcome).line_up]


def _too_few_finished(outcomes: Sequence[Outcome]) -> str:
    whole = _whole(outcomes)
    finished = sum(not outcome.failed_in for outcome in whole)
    if finished >= GAMES_IN_A_ROW:
        return ""
    return (
        f"It finished {finished:,} of {count(len(whole), 'game')} without a fault. "
        f"Judging it takes at least {GAMES_IN_A_ROW}."
    )


def _too_few_reached(parts: Collection[Part]) -> str:
    reached = sum(bool(part.tried) for part in parts)
    return "It made too few legal choices of its own." if reached < len(parts) / 2 else ""


def _share_out(role: str, parts: Collection[Part]) -> Marks:
    """Where the robot only ever throws, it has paid in legality marks. The rest take that share."""
    if why := _too_few_reached(parts):
        yield from _unfinished(role, parts, why)
        return
    reached, whole = [part for part in parts if part.tried], sum(part.share for part in parts)
    for part in reached:
        part.share = whole / len(reached)
        yield part


def _unfinished(role: str, parts: Collection[Part], why: str) -> Marks:
    return _unmeasured(parts, Fault(code=CONSEQUENCE, role=role), f"Not measured. {why}")


def _unmeasured(parts: Collection[Part], cause: Fault, detail: str) -> Marks:
    """Parts that earn nothing. As failures, their points are charged to `cause` alone."""
    for part in parts:
        part.tried, part.failed, part.detail = 1, 1, detail
        cause.parts[part.id] = 1
    yield from parts
    yield cause


def _departure(
    rule: str, agreement: Agreement, made: Sequence[tuple[ExamTable, RobotChoice]]
) -> Fault:
    """The plainest departure, drawn as the robot saw it."""
    choices = [choice for _, choice in made]
    place, expected = clearest(rule, agreement, choices)
    table, choice = made[place]
    record = _record(table)
    record.moves, record.winners = record.moves[: choice.move + 1], []
    record.shuffles = record.shuffles[: choice.hand_number + 1]
    position = reopen(table.engine.rules, record, [])
    for move in record.moves[:-1]:
        position.answer(move)
    example = position.example(record.moves[-1])
    example.state |= {"rule": rule, "expected": NAME[expected], "reading": str(agreement.reading)}
    message = f"The strategy plays {NAME[expected]} here, not {example.answered}."
    if other := contradiction(rule, choice, choices):
        cards, chosen = spelled(members(rule_for(other)[1])), spelled(members(other.chosen))
        message += (
            f" Another reading would play {example.answered}, but from {cards} your robot played "
            f"{chosen}, and no one reading gives both."
        )
    return Fault(
        code="strategy_departure",
        role=PREDICTABLE,
        count=len(agreement.departures),
        example=example,
        message=message,
        record=record,
    )


def _record(table: ExamTable) -> Record:
    return table.record(
        ["Your robot" if s == table.seat else f"Opponent {s}" for s in range(SEATS)]
    )
