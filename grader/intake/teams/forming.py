"""A team's uploads, and which of their attempts is graded."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.games.base import Interface
from grader.intake.archives.unpack import unpack
from grader.intake.players.assembly import assemble
from grader.intake.players.choosing import Choice
from grader.intake.teams.lateness import moment
from grader.intake.teams.roster import RosterTeam
from grader.intake.uploads import Attempt, Upload
from grader.results import Student
from grader.rubric.deadline import Deadline
from grader.seeds import digest
from grader.submission import Submission


@dataclass(eq=False)
class UploadGroup:
    """The uploads that get one grade."""

    uploads: list[Upload]
    listed: RosterTeam | None = None
    """Its place on the roster."""
    leaders_upload: Upload | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        key = f"roster {self.listed.name.casefold()}" if self.listed else self.uploads[0].key
        return digest(key)[:16]

    @property
    def members(self) -> list[Student]:
        return self.listed.members if self.listed else self.uploads[0].people


@dataclass
class Pick:
    """The attempt to grade, assembled."""

    attempt: Attempt
    submission: Submission
    attempts: list[Attempt]
    """All of them, oldest first."""
    notes: list[str]
    warnings: list[str]


def pick(
    team: UploadGroup, choice: Choice, interface: Interface, deadline: Deadline | None
) -> Pick:
    """The chosen attempt, else the latest, else the leader's."""
    attempts, _ = _oldest_first([a for upload in team.uploads for a in upload.attempts], deadline)
    counted = attempts if choice.attempt is not None else _that_count(team, attempts, interface)
    counted, in_order = _oldest_first(counted, deadline)
    attempt, problem = counted[-1], None
    warnings = [
        f"{other.label} holds no player, and was passed over."
        for other in attempts[attempts.index(attempt) + 1 :]
        if other not in counted
    ]
    numbered = "; ".join(f"{number}: {a.label}" for number, a in enumerate(attempts, 1))
    if choice.attempt is not None:
        named = _named(attempts, choice.attempt.strip())
        if len(named) == 1:
            attempt = named[0]
        else:
            problem = (
                f"The overrides file names the attempt `{choice.attempt}`, which fits "
                f"{'several' if named else 'none'}. Give one of these numbers: {numbered}."
            )
    elif not in_order and len({unpack(a.nodes).digest for a in counted}) > 1:
        leaders = team.leaders_upload.attempts if team.leaders_upload else []
        if len(leaders) == 1 and leaders[0] in counted:
            attempt = leaders[0]
        else:
            problem = (
                "It has duplicate submissions that differ, and no times to tell the latest. "
                f"Name the attempt in the overrides file: {numbered}."
            )
    assembled = assemble(attempt, interface, choice.players)
    submission = assembled.submission
    submission.id = team.id
    if problem:
        submission.program, submission.originals, submission.problem = None, {}, problem
    for other in attempts:
        if other is not attempt:
            submission.unused[other.label] = "Another attempt was graded."
    return Pick(attempt, submission, attempts, assembled.notes, warnings)


def _that_count(team: UploadGroup, attempts: list[Attempt], interface: Interface) -> list[Attempt]:
    """Without a bare comment, or a teammate's note, which must not displace the team's work."""
    idle = [attempt for attempt in attempts if not attempt.nodes]
    if len(team.uploads) > 1:
        for upload in team.uploads:
            submissions = (assemble(attempt, interface).submission for attempt in upload.attempts)
            if not any(submission.program or submission.problem for submission in submissions):
                idle += upload.attempts
    return [attempt for attempt in attempts if attempt not in idle] or attempts


def _oldest_first(attempts: list[Attempt], deadline: Deadline | None) -> tuple[list[Attempt], bool]:
    """The attempts, and whether anything really tells their order."""
    attempts = sorted(attempts, key=lambda a: a.label)
    times = [time.timestamp() if (time := moment(a, deadline)) else None for a in attempts]
    for keys in (times, [attempt.serial for attempt in attempts]):
        known = [key for key in keys if key is not None]
        if len(known) == len(attempts):
            order = sorted(range(len(known)), key=known.__getitem__)
            return [attempts[index] for index in order], known.count(max(known)) == 1
    return attempts, len(attempts) == 1


def _named(attempts: Sequence[Attempt], wanted: str) -> list[Attempt]:
    # A longer number is part of a label, such as an id or a year.
    if wanted.isdecimal() and len(wanted) <= 2:
        return [a for number, a in enumerate(attempts, 1) if number == int(wanted)]
    exact = [a for a in attempts if a.label == wanted]
    return exact or [a for a in attempts if wanted.casefold() in a.label.casefold()]
