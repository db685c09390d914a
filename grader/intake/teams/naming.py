"""Gives each team a name of its own, and applies the choices that are keyed by those names.

Both steps change `picks` in place and return warnings. `missing` holds the case-folded names of the
teams that handed in nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping

from grader.files import name_key, safe_name
from grader.intake.players.choosing import Choice
from grader.intake.teams.forming import Pick, UploadGroup


def tell_apart(picks: Mapping[UploadGroup, Pick], missing: set[str]) -> list[str]:
    sharing: dict[str, list[UploadGroup]] = defaultdict(list)
    for team, picked in picks.items():
        if team.listed:
            picked.submission.name = safe_name(team.listed.name)
        sharing[picked.submission.name.casefold()].append(team)
    taken = set(sharing) | missing
    warnings = []
    for name, teams in sharing.items():
        if len(teams) == 1 and name not in missing:
            continue
        listed = [team for team in teams if team.listed]
        for team in teams:
            if listed == [team]:
                continue  # the roster gave it this name
            # A username would be clearer, but team names are published.
            submission = picks[team].submission
            # Cut so that the code fits within the length that `safe_name` allows.
            stem = submission.name.encode()[:80].decode(errors="ignore")
            names = (f"{stem}-{team.id[:length]}" for length in range(4, 17))
            submission.name = next(n for n in names if n.casefold() not in taken)
            taken.add(submission.name.casefold())
        submissions = [picks[team].submission for team in teams]
        shown = ", ".join(f"{s.name} ({s.origin})" for s in submissions)
        warnings.append(f"Teams with one name were told apart: {shown}.")
    return warnings


def apply_choices(
    picks: dict[UploadGroup, Pick],
    missing: set[str],
    choices: Mapping[str, Choice],
    pick: Callable[[UploadGroup, Choice], Pick],
) -> list[str]:
    """A choice may be keyed by the name that its team has now, or by the one that it gives."""

    def would_be_called(team: UploadGroup, name: str, choice: Choice) -> bool:
        # The name it had while ambiguous or shared still finds it once that has changed.
        former = [name_key(attempt.title) for attempt in picks[team].attempts]
        if name in former or name.endswith(f"-{team.id[:4]}"):
            return True
        chosen = pick(team, choice).submission
        return chosen.program is not None and chosen.name.casefold() == name

    by_name = {picked.submission.name.casefold(): team for team, picked in picks.items()}
    keys = {key: name_key(key) for key in choices}
    free = [t for name, t in by_name.items() if name not in keys.values() and not t.listed]
    warnings = []
    for key, choice in choices.items():
        if keys[key] in missing:
            continue
        team = by_name.get(keys[key])
        name = picks[team].submission.name if team else safe_name(key)
        if team is None:
            fitting = [team for team in free if would_be_called(team, keys[key], choice)]
            if len(fitting) > 1:
                names = ", ".join(picks[team].submission.name for team in fitting)
                warnings.append(
                    f"The override for `{key}` fits several teams. Key it by one of: {names}."
                )
            if len(fitting) != 1:
                continue
            team = fitting[0]
            free.remove(team)
        picks[team] = pick(team, choice)
        picks[team].submission.name = name
    return warnings
