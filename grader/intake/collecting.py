"""From a path to named submissions."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from types import MappingProxyType

from grader.errors import InputError
from grader.files import safe_name
from grader.games.base import Interface
from grader.intake.archives.tree import Node, Refused, from_disk, inside, open_archive
from grader.intake.archives.unpack import without_clutter
from grader.intake.lms.downloads import original_name, read_download
from grader.intake.players.assembly import assemble
from grader.intake.players.choosing import Choice
from grader.intake.teams.forming import Pick, UploadGroup, pick
from grader.intake.teams.lateness import assess
from grader.intake.teams.layout import Layout, divide
from grader.intake.teams.loose import loose_attempt
from grader.intake.teams.naming import apply_choices, tell_apart
from grader.intake.teams.placing import form_teams
from grader.intake.teams.roster import Roster, read_roster
from grader.intake.uploads import Attempt, Upload
from grader.languages import language_of
from grader.results import Lateness, MissingTeam, Student
from grader.rubric.deadline import Deadline
from grader.submission import Submission


@dataclass
class Entry:
    """A team's submission, with what only the class's download or roster can tell."""

    submission: Submission
    members: list[Student] = field(default_factory=list)
    attempts: list[str] = field(default_factory=list)
    """Every attempt's label, oldest first."""
    lateness: Lateness | None = None
    notes: list[str] = field(default_factory=list)
    comment: str = ""
    """What the student wrote in the LMS with the attempt that is graded."""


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
    listed = read_roster(roster, interface.encoding) if roster else Roster()
    root = _root(path, [*ignore, *([roster] if roster else [])], interface)
    with ExitStack() as stack:
        try:
            if language_of(root.name) and not root.is_folder:
                layout = Layout([Upload(root.name, [_file_attempt(path, root, interface)])])
            else:
                layout = divide(*_top(path, root, stack), interface)
        except Refused as refusal:
            raise InputError(f"{path} {refusal}") from refusal
        if not layout.uploads:
            raise InputError(
                " ".join([f"{path} holds no submission.", *layout.warnings[:3]])
                + " Name an LMS download, or a folder with a folder, zip or file for each team."
            )
        intake = Intake([], unused=layout.unused, warnings=listed.warnings + layout.warnings)
        teams = form_teams(layout.uploads, listed.teams, interface)
        picks = {team: pick(team, Choice(), interface, deadline) for team in teams}
        present = {team.listed for team in teams}
        intake.missing = [
            MissingTeam(name=safe_name(team.name), members=team.members)
            for team in listed.teams
            if team not in present
        ]
        missing = {team.name.casefold() for team in intake.missing}
        intake.warnings += tell_apart(picks, missing)
        pick_again = partial(pick, interface=interface, deadline=deadline)
        intake.warnings += apply_choices(picks, missing, choices, pick_again)
        intake.entries = [_entry(team, picks[team], intake, interface, deadline) for team in teams]
    intake.entries.sort(key=lambda entry: entry.submission.name.casefold())
    if deadline and not any(
        entry.lateness and entry.lateness.submitted for entry in intake.entries
    ):
        intake.warnings.append("These submissions carry no times, so no late penalty was applied.")
    return intake


def collect_one(path: Path, interface: Interface, *, choice: Choice | None = None) -> Submission:
    """One student's file, folder or zip."""
    root = _root(path, [], interface)
    attempts = _folder_attempts(root) if root.is_folder else [_file_attempt(path, root, interface)]
    team = UploadGroup([Upload(root.name, attempts)])
    return pick(team, choice or Choice(), interface, None).submission


def _folder_attempts(root: Node) -> list[Attempt]:
    """A folder is one attempt, unless it holds one person's share of an LMS download."""
    nodes = inside(root)
    download = read_download(without_clutter(nodes))
    if len(download.uploads) == 1 and not download.rest:
        return download.uploads[0].attempts
    return [Attempt(root.name, root.name, nodes)]


def _file_attempt(path: Path, root: Node, interface: Interface) -> Attempt:
    if not language_of(root.name):
        renamed = replace(root, name=original_name(root.name))
        return Attempt(root.name, renamed.stem, [renamed])
    folder = from_disk(path.resolve().parent, (), interface.encoding)
    beside = [node for node in inside(folder) if node.name != root.name]
    # In an LMS download, only the files of the same attempt are the same student's.
    if original_name(root.name) != root.name:
        for upload in read_download([root, *beside]).uploads:
            for attempt in upload.attempts:
                # The download's nodes are renamed copies, so the file is known by its stream.
                if any(node.stream is root.stream for node in attempt.nodes):
                    return attempt
    return loose_attempt(root, beside, interface)


def _root(path: Path, ignore: Sequence[Path], interface: Interface) -> Node:
    try:
        resolved = path.resolve(strict=True)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}. Check the path.") from error
    root = from_disk(resolved, {other.resolve() for other in ignore}, interface.encoding)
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
        nodes = open_archive(stack.enter_context(path.open("rb")), root.name, root.encoding)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    # Zipping a folder wraps it in another.
    real = without_clutter(nodes)
    if len(real) == 1 and real[0].is_folder and not read_download(real).uploads:
        with suppress(Refused):
            return real[0].children(), real[0].name
    return nodes, root.stem


def _entry(
    team: UploadGroup, picked: Pick, intake: Intake, interface: Interface, deadline: Deadline | None
) -> Entry:
    submission = picked.submission
    warnings = list(team.warnings)
    if len(team.uploads) > 1:
        senders = ", ".join(upload.attempts[-1].title for upload in team.uploads)
        outcome = "" if submission.problem else f" {submission.origin} was graded."
        warnings.append(f"Duplicate submissions came from {senders}.{outcome}")
    warnings += picked.warnings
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
        notes=picked.notes + warnings,
        comment=picked.attempt.comment,
    )
