"""Turns one attempt's files into a submission."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from grader.files import safe_name
from grader.games.base import Interface
from grader.intake.choosing import Undecided, choose, is_practice, is_stock, plausible, team_part
from grader.intake.java import JavaCode
from grader.intake.plans import find_plan, is_standard_name, plan_rank
from grader.intake.python import PythonCode
from grader.intake.sources import (
    COURSE_COPY,
    Build,
    Candidate,
    Source,
    has_suffix,
    language_of,
    read_source,
)
from grader.intake.unpack import MAX_SOURCE_BYTES, Contents, unpack
from grader.intake.uploads import Attempt
from grader.submission import Document, Language, Submission

MAX_CANDIDATES = 200

_NOT_SOURCE = re.compile(r"([^/$]*)\.(class|pyc|ipynb|docx?|rtf|pdf|java\.\w+)$", re.IGNORECASE)


@dataclass
class Assembled:
    submission: Submission
    notes: list[str] = field(default_factory=list)
    """For the instructor."""
    used: list[str] = field(default_factory=list)


class Code:
    """The source files of an attempt, in every language that the game has."""

    def __init__(self, contents: Contents, interface: Interface, thorough: bool = False) -> None:
        self.sources: list[Source] = []
        for path, data in contents.files.items():
            language = language_of(path) or (
                _disguised(path, data, interface) if thorough else None
            )
            if language and language in interface.languages:
                self.sources.append(read_source(path, data, language))
        self.java = JavaCode([s for s in self.sources if s.language == "java"], interface)
        self.by_language: dict[Language, JavaCode | PythonCode] = {
            "java": self.java,
            "python": PythonCode([s for s in self.sources if s.language == "python"], interface),
        }
        found = [c for code in self.by_language.values() for c in code.candidates()]
        self.candidates = sorted(found, key=lambda c: (len(c.source.path), c.source.path))
        self.course_copies = [s for code in self.by_language.values() for s in code.course_copies]

    def needed_by(self, path: str) -> set[str]:
        """The paths of the files that the players in one file use."""
        players = [player for player in self.candidates if player.source.path == path]
        return {
            source.path
            for player in players[:1]
            for source in self.by_language[player.source.language].build({"": player}).used.values()
        }


def assemble(attempt: Attempt, interface: Interface, wanted: Sequence[str] = ()) -> Assembled:
    """The submission, named after its class or its upload. Its `id` is left to the caller."""
    contents = unpack(attempt.nodes)
    code = Code(replace(contents, files=contents.files | attempt.borrowed), interface)
    if not plausible(code.candidates, interface) and not contents.refused:
        deeper = unpack(attempt.nodes, thorough=True)
        deeper_code = Code(deeper, interface, thorough=True)
        if plausible(deeper_code.candidates, interface):
            contents, code = deeper, deeper_code
    submission = Submission(safe_name(attempt.title), "", attempt.label, contents.digest)
    result = Assembled(submission)
    # Naming the player is how an instructor says that what cannot be opened does not matter.
    if contents.refused and not (wanted and code.candidates):
        submission.problem = " ".join(f"{p} {why}" for p, why in list(contents.refused.items())[:3])
    else:
        try:
            _add_program(result, contents, code, attempt, interface, wanted)
        except Undecided as doubt:
            submission.problem = str(doubt)
    _add_plan(result, contents)
    _account_for_the_rest(result, contents, code, attempt)
    if interface.framework_is_fixed:
        used = [source for source in code.sources if source.path in result.used]
        submission.course_copies = code.java.copies_at_home(used)
    return result


def _add_program(
    result: Assembled,
    contents: Contents,
    code: Code,
    attempt: Attempt,
    interface: Interface,
    wanted: Sequence[str],
) -> None:
    own = [c for c in code.candidates if attempt.lead in (None, c.source.path)]
    own = [c for c in own if c.source.path not in attempt.borrowed]
    if len(own) > MAX_CANDIDATES:
        raise Undecided(f"Over {MAX_CANDIDATES} classes could be the player. Remove the others.")
    players = choose(own, interface, wanted, attempt.title)
    if not wanted and all(is_practice(player, interface) for player in players.values()):
        _refuse_player_without_source(contents, code, interface)
        result.notes += [
            f"{player.name} is named like a practice opponent. Check that it is the team's player."
            for player in players.values()
        ]
    if not players:
        _refuse_player_in_course_module(code, interface)
        return
    if len({player.source.language for player in players.values()}) > 1:
        raise Undecided("The players are in different languages. Name those of one language.")
    last = list(players.values())[-1]
    build = code.by_language[last.source.language].build(players)
    if interface.players_share_code:
        result.notes += _shared(build, attempt)
    elif attempt.lead and not attempt.is_alone:
        _refuse_other_players(build, code, attempt.lead, interface)
    submission = result.submission
    submission.program = build.program
    submission.originals = {path: source.text for path, source in build.used.items()}
    submission.repairs += build.repairs
    submission.repairs += [
        f"{source.name} was saved {source.saved_as}, and was converted. Save it as plain UTF-8."
        for source in build.used.values()
        if source.saved_as
    ]
    submission.repairs += [
        f"The class {player.name} was graded. End its name with {interface.class_suffix}."
        for player in players.values()
        if not has_suffix(player.name, interface.class_suffix)
    ]
    submission.repairs = list(dict.fromkeys(submission.repairs))
    result.used += [source.path for source in build.used.values()]
    # With several roles, every team's classes have the same names.
    if len(interface.roles) == 1 and (name := team_part(last.name, interface)):
        submission.name = safe_name(name)
    if not wanted:
        result.notes += _passed_over(list(players.values()), plausible(own, interface))


def _passed_over(players: Sequence[Candidate], candidates: Sequence[Candidate]) -> list[str]:
    same = {(player.name, player.source.text) for player in players}
    inherited = {name for player in players for name in player.ancestors}
    others = [
        f"{c.name} ({c.source.path})"
        for c in candidates
        if (c.name, c.source.text) not in same and c.name not in inherited
    ]
    if not others:
        return []
    graded = ", ".join(f"{player.name} ({player.source.path})" for player in players)
    return [
        f"Graded {graded} rather than {', '.join(others)}. An override can name another player."
    ]


def _shared(build: Build, attempt: Attempt) -> list[str]:
    paths = [source.path for source in build.used.values()]
    others = [
        path for path in paths if path in attempt.borrowed or attempt.lead not in (None, path)
    ]
    return [f"It was graded with {', '.join(others)}, which it uses."] if others else []


def _refuse_other_players(build: Build, code: Code, lead: str, interface: Interface) -> None:
    """A file among loose ones may share helpers, but not a player that may be another team's."""
    for other in loose_players(code, interface):
        if other.source.path != lead and other.source in build.used.values():
            raise Undecided(
                f"{lead} uses {other.name}, which lies beside it and is a player too. "
                "If both are one team's, put them in a folder and give the grader that."
            )


def loose_players(code: Code, interface: Interface) -> list[Candidate]:
    """The classes among loose files that stand for a team, unlike base classes and helpers."""
    found = []
    bases = {name for candidate in code.candidates for name in candidate.ancestors}
    used = {name for c in code.candidates for name in c.mentions - {c.name}}
    for candidate in code.candidates:
        names = (candidate.name, candidate.source.stem)
        named = any(has_suffix(name, interface.class_suffix) for name in names)
        is_base, is_used = candidate.name in bases, candidate.name in used
        if not named and (is_base or is_used or is_practice(candidate, interface)):
            continue
        is_opponent = is_stock(candidate, interface) or is_practice(candidate, interface)
        if (is_base or is_used) and is_opponent and not interface.players_share_code:
            continue
        if not candidate.certain and (is_used or not named):
            continue
        if plausible([candidate], interface):
            found.append(candidate)
    return found


def _disguised(path: str, data: bytes, interface: Interface) -> Language | None:
    """The language of a player that was saved as text, or with no extension."""
    stem, _, extension = path.rpartition("/")[2].partition(".")
    if extension.lower() not in ("", "txt") or not has_suffix(stem, interface.class_suffix):
        return None
    text = read_source(path, data[:MAX_SOURCE_BYTES], "java").text
    if len(data) > MAX_SOURCE_BYTES or not re.search(r"\bclass\s", text):
        return None
    return "python" if re.search(r"^[ \t]*def ", text, re.MULTILINE) else "java"


def _refuse_player_without_source(contents: Contents, code: Code, interface: Interface) -> None:
    known = {name.rpartition(".")[2] for name in interface.java_classes}
    known |= {candidate.name for candidate in code.candidates}
    for path in [*contents.files, *contents.skipped]:
        found = _NOT_SOURCE.fullmatch(path.rpartition("/")[2])
        if found and found[1] not in known and has_suffix(found[1], interface.class_suffix):
            raise Undecided(f"{path} is not source code, and its source is missing. Ask for it.")


def _refuse_player_in_course_module(code: Code, interface: Interface) -> None:
    pattern = rf"^class +(\w+{re.escape(interface.class_suffix)})\b"
    for source in code.course_copies:
        if source.language == "python" and (found := re.search(pattern, source.text, re.MULTILINE)):
            raise Undecided(
                f"{found[1]} is written inside {source.path}, which the course's own module "
                "replaces. Move the class to a file of its own."
            )


def _add_plan(result: Assembled, contents: Contents) -> None:
    if path := find_plan(contents.files):
        name = path.rpartition("/")[2]
        result.submission.testing_plan = Document(name, contents.files[path])
        result.used.append(path)
        if not is_standard_name(name):
            result.submission.repairs.append(
                f"{name} was taken as the testing plan. "
                "Name it testing.txt, testing.docx or testing.pdf."
            )


def _account_for_the_rest(
    result: Assembled, contents: Contents, code: Code, attempt: Attempt
) -> None:
    if attempt.lead:
        return  # the files beside a loose one are not its team's to answer for
    reasons = {path: _why_not_used(path) for path in contents.files}
    players = {candidate.source for candidate in code.candidates}
    for source in code.sources:
        if source in code.course_copies:
            reasons[source.path] = COURSE_COPY
        elif not result.submission.program:
            reasons[source.path] = "No player was chosen." if players else "It holds no player."
        elif code.by_language[source.language].is_test(source):
            reasons[source.path] = "A test, which the player does not need."
        elif source in players:
            reasons[source.path] = "Another player, or another version of the one graded."
        else:
            reasons[source.path] = "The player does not use it."
    reasons |= contents.skipped | {path: f"It {why}" for path, why in contents.refused.items()}
    unused = {path: why for path, why in reasons.items() if path not in result.used}
    unused = {path: why for path, why in unused.items() if path not in attempt.borrowed}
    result.submission.unused = dict(sorted((unused | attempt.unused).items()))


def _why_not_used(path: str) -> str:
    if language_of(path):
        return "This game has no interface in its language."
    if plan_rank(path):
        return "Another file was taken as the testing plan."
    return "Neither source code nor a testing plan."
