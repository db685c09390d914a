"""What stored tournaments mean for today's teams, which may have changed since they were played."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.checks.legality import Verdict
from grader.grading.facts import Entered, Facts, PlayedTournament, TeamFacts
from grader.grading.marks import fault_key
from grader.results import Fault, Team
from grader.text import listed


class TournamentEntry(NamedTuple):
    """One team's part in one tournament."""

    extra_credit: float
    faults: Sequence[Fault] = ()
    lost: str = ""
    restarted: bool = False


def entries(facts: Facts, known: TeamFacts) -> list[TournamentEntry]:
    """A prize stays with its team. A fault stays with the code and the rules that it arose in."""
    found = []
    for played in facts.tournaments.values():
        if (name := _entered_as(played, known)) is None:
            continue
        entered, result = played.entrants[name], played.result
        credit = facts.rubric.tournaments.extra_credit if name in result.winners else 0
        if credit and facts.rubric.tournaments.ties != "full_credit":
            credit /= len(result.winners)
        same = entered.program == known.program and played.settings == facts.tournament_settings
        events = (entered.faults, entered.lost, entered.restarted) if same else ((), "", False)
        found.append(TournamentEntry(credit, *events))
    return found


def note_faults(team: Team, found: Sequence[TournamentEntry], verdict: Verdict | None) -> None:
    """Give the team the mistakes that only a tournament showed, and any failure of ours.

    `verdict` is of the code that played, whose faults a marker's repair does not make new.
    """
    checked = set(map(fault_key, verdict.faults if verdict else []))
    faults: dict[str, Fault] = {}
    for entry in found:
        for fault in entry.faults:
            if (key := fault_key(fault)) not in checked:
                first = faults.setdefault(key, fault.model_copy(update={"count": 0}))
                first.count += fault.count
        if entry.lost:
            team.status = "not_graded"
            team.reason = f"Its tournament games could not be played. {entry.lost}"
    team.tournament_faults = list(faults.values())
    if any(entry.restarted for entry in found):
        team.notes = [
            *team.notes,
            "Its sandbox hung or crashed during the tournaments and had to be restarted. That did "
            "not recur in a fresh one, so it cost nothing. Look for something that builds up from "
            "game to game.",
        ]


def warnings(facts: Facts) -> Iterator[str]:
    for known in facts.teams:
        if (verdict := known.findings.verdict) and (speed := verdict.handling.speed):
            yield (
                f"{known.team.name} is slow: {speed}. `fuzzing.minutes` and "
                "`tournaments.minutes_per_team` in the rubric set how long it is tested and plays."
            )
    if restarted := [
        k.team.name for k in facts.teams if any(e.restarted for e in entries(facts, k))
    ]:
        yield (
            f"The sandbox of {listed(restarted)} hung or crashed in the tournaments and had to be "
            "restarted, which slowed them. It did not recur in a fresh one, so no result changed."
        )
    if facts.unfinished:
        yield (
            "The tournaments have not finished, so extra credit and any penalty for a tournament "
            "fault may still change. Run the same command again to finish them."
        )
        return
    for played in facts.tournaments.values():
        if not (changed := _changed_since(played, facts)):
            continue
        if played.result.frozen:
            yield f"{played.result.title} was frozen before a change to {listed(changed)}."
        else:
            yield (
                f"{played.result.title} was played before a change to {listed(changed)}. Its "
                "result and prize stand until `grader tournament` plays it again."
            )


def _changed_since(played: PlayedTournament, facts: Facts) -> list[str]:
    now = {t.team.name: (t.id, t.program) for t in facts.teams if not t.absent}
    then = {name: (each.id, each.program) for name, each in played.entrants.items()}
    changed = sorted(name for name in now | then if now.get(name) != then.get(name))
    return changed + ["the rules or the seed"] * (played.settings != facts.tournament_settings)


def _entered_as(played: PlayedTournament, known: TeamFacts) -> str | None:
    entered: Entered | None = played.entrants.get(known.team.name)
    # A renamed folder has a new id, but the same name and the very same code.
    if entered and (entered.id == known.id or entered.program == known.program):
        return known.team.name
    return next((name for name, each in played.entrants.items() if each.id == known.id), None)
