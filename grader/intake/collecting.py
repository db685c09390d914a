"""From a path to named submissions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType

from grader.errors import InputError
from grader.files import safe_name
from grader.games.base import Interface
from grader.intake.assembly import assemble
from grader.intake.choosing import Choice
from grader.intake.lateness import assess
from grader.intake.layout import divide, loose_attempt
from grader.intake.lms import inside, original_name, read_download
from grader.intake.roster import Roster, read_roster
from grader.intake.sources import language_of
from grader.intake.teams import Pick, Team, form_teams, pick
from grader.intake.tree import Node, Refused, from_disk, open_archive
from grader.intake.unpack import clutter
from grader.intake.uploads import Attempt, Upload
from grader.results import Lateness, MissingTeam, Student
from grader.rubric.deadline import Deadline
from grader.submission import Submission


@dataclass
class Entry:
    submission: Submission
    members: list[Student] = field(default_factory=list)
    attempts: list[str] = field(default_factory=list)
    """Every attempt's label, oldest first."""
    lateness: Lateness | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class Intake:
    entries: list[Entry]
    """In order of name."""
    missing: list[MissingTeam] = field(default_factory=list)
    unused: dict[str, str] = field(default_factory=dict)
    """Files that belong to no team, with the reason."""
    warnings: list[str] = field(default_factory=list)


def collect(
    path: Path,
    interface: Interface,
    *,
    roster: Path | None = None,
    choices: Mapping[str, Choice] = MappingProxyType({}),
    deadline: Deadline | None = None,
    ignore: Sequence[Path] = (),
) -> Intake:
    """A class's submissions, from a folder or a download. `choices` is keyed by team name."""
    listed = read_roster(roster) if roster else Roster()
    root = _root(path, [*ignore, *([roster] if roster else [])])
    with ExitStack() as stack:
        try:
            nodes, title = _top(path, root, stack)
            layout = divide(nodes, title, interface)
        except Refused as refusal:
            raise InputError(f"{path} {refusal}") from refusal
        if not layout.uploads:
            raise InputError(
                " ".join([f"{path} holds no submission.", *layout.warnings[:3]])
                + " Name an LMS download, or a folder with a folder, zip or file for each team."
            )
        intake = Intake([], unused=layout.unused, warnings=listed.warnings + layout.warnings)
        teams = form_teams(layout.uploads, listed.teams, interface)
        picks = {team: pick(team, interface, Choice(), deadline) for team in teams}
        present = {team.listed for team in teams}
        intake.missing = [
            MissingTeam(name=safe_name(team.name), members=team.members)
            for team in listed.teams
            if team not in present
        ]
        naming = _Naming(picks, intake, interface, deadline)
        naming.apply(choices)
        intake.entries = [_entry(team, picks[team], intake, interface, deadline) for team in teams]
    intake.entries.sort(key=lambda entry: entry.submission.name.casefold())
    if deadline and not any(
        entry.lateness and entry.lateness.submitted for entry in intake.entries
    ):
        intake.warnings.append("These submissions carry no times, so no late penalty was applied.")
    return intake


def collect_one(path: Path, interface: Interface, *, choice: Choice | None = None) -> Submission:
    """One student's file, folder or zip."""
    root = _root(path, [])
    if root.is_folder:
        nodes = inside(root)
        download = read_download([node for node in nodes if not clutter(node)])
        is_download = len(download.uploads) == 1 and not download.rest
        attempts = (
            download.uploads[0].attempts if is_download else [Attempt(root.name, root.name, nodes)]
        )
    elif language_of(root.name):
        beside = [n for n in inside(from_disk(path.resolve().parent)) if n.name != root.name]
        attempts = [loose_attempt(root, beside, interface)]
    else:
        root = replace(root, name=original_name(root.name))
        attempts = [Attempt(root.name, root.stem, [root])]
    team = Team([Upload(root.name, attempts)])
    return pick(team, interface, choice or Choice(), None).submission


def _root(path: Path, ignore: Sequence[Path]) -> Node:
    try:
        resolved = path.resolve(strict=True)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}. Check the path.") from error
    root = from_disk(resolved, {other.resolve() for other in ignore})
    if root.refusal:
        raise InputError(f"{path} {root.refusal}")
    return root


def _top(path: Path, root: Node, stack: ExitStack) -> tuple[list[Node], str]:
    """The nodes to divide among teams, and their folder's name."""
    if root.is_folder:
        return root.children(), root.name
    if not root.is_archive or original_name(root.name) != root.name:
        return [root], root.stem
    # A whole class may be too large to hold in memory, so it is read in place.
    try:
        nodes = open_archive(stack.enter_context(path.open("rb")), root.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    # Zipping a folder wraps it in another.
    real = [node for node in nodes if not clutter(node)]
    if len(real) == 1 and real[0].is_folder and not read_download(real).uploads:
        with suppress(Refused):
            return real[0].children(), real[0].name
    return nodes, root.stem


class _Naming:
    """Gives each team a name of its own, and applies the choices that are keyed by those names."""

    def __init__(
        self,
        picks: dict[Team, Pick],
        intake: Intake,
        interface: Interface,
        deadline: Deadline | None,
    ) -> None:
        self.picks = picks
        self.intake = intake
        self.interface = interface
        self.deadline = deadline
        self._tell_apart()

    def apply(self, choices: Mapping[str, Choice]) -> None:
        by_name = {picked.submission.name.casefold(): team for team, picked in self.picks.items()}
        keys = {key: safe_name(key).casefold() for key in choices}
        free = [t for name, t in by_name.items() if name not in keys.values() and not t.listed]
        for key, choice in choices.items():
            team = by_name.get(keys[key])
            name = self.picks[team].submission.name if team else safe_name(key)
            if team is None:
                fitting = [team for team in free if self._would_be_called(team, keys[key], choice)]
                if len(fitting) > 1:
                    names = ", ".join(self.picks[team].submission.name for team in fitting)
                    self.intake.warnings.append(
                        f"The override for `{key}` fits several teams. Key it by one of: {names}."
                    )
                if len(fitting) != 1:
                    continue
                team = fitting[0]
                free.remove(team)
            if choice != Choice():
                self.picks[team] = pick(team, self.interface, choice, self.deadline)
            self.picks[team].submission.name = name

    def _would_be_called(self, team: Team, name: str, choice: Choice) -> bool:
        picked = self.picks[team]
        # The name it had while ambiguous or shared still finds it once that has changed.
        former = [safe_name(attempt.title) for attempt in picked.attempts]
        if name in map(str.casefold, former) or name.endswith(f"-{team.id[:4]}"):
            return True
        if choice == Choice():
            return False
        chosen = pick(team, self.interface, choice, self.deadline).submission
        return chosen.program is not None and chosen.name.casefold() == name

    def _tell_apart(self) -> None:
        sharing: dict[str, list[Team]] = defaultdict(list)
        for team, picked in self.picks.items():
            if team.listed:
                picked.submission.name = safe_name(team.listed.name)
            sharing[picked.submission.name.casefold()].append(team)
        reserved = {team.name.casefold() for team in self.intake.missing}
        taken = set(sharing) | reserved
        for name, teams in sharing.items():
            if len(teams) == 1 and name not in reserved:
                continue
            listed = [team for team in teams if team.listed]
            for team in (team for team in teams if [team] != listed):
                # A username would be clearer, but team names are published.
                submission = self.picks[team].submission
                stem = submission.name.encode()[:80].decode(errors="ignore")
                names = (f"{stem}-{team.id[:length]}" for length in range(4, 17))
                submission.name = next(n for n in names if n.casefold() not in taken)
                taken.add(submission.name.casefold())
            submissions = [self.picks[team].submission for team in teams]
            shown = ", ".join(f"{s.name} ({s.origin})" for s in submissions)
            self.intake.warnings.append(f"Teams with one name were told apart: {shown}.")


def _entry(
    team: Team, picked: Pick, intake: Intake, interface: Interface, deadline: Deadline | None
) -> Entry:
    submission = picked.submission
    warnings = list(team.warnings)
    if len(team.uploads) > 1:
        senders = ", ".join(upload.attempts[-1].title for upload in team.uploads)
        outcome = "" if submission.problem else f" {submission.origin} was graded."
        warnings.append(f"Duplicate submissions came from {senders}.{outcome}")
    if not submission.program:
        for number, attempt in reversed(list(enumerate(picked.attempts, 1))):
            if attempt is not picked.attempt and assemble(attempt, interface).submission.program:
                warnings.append(
                    f"Attempt {number} holds a player. An override can name that attempt."
                )
                break
    intake.warnings += [f"{submission.name}: {warning}" for warning in warnings]
    return Entry(
        submission=submission,
        members=team.members,
        attempts=[attempt.label for attempt in picked.attempts],
        lateness=assess(picked.attempt, deadline, team.listed),
        notes=picked.assembled.notes + warnings,
    )
