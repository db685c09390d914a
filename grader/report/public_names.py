"""The names that teams go by on the public site, and the private key to them."""

import json
import re
import secrets
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TypeVar

from grader.errors import InputError
from grader.files import read_input, write_atomically
from grader.results import Run, Student, Team, refuse_newer
from grader.text import decode, unaccented

T = TypeVar("T")
KEY_FILE = "pseudonyms.json"
KEY_FORMAT = 1
_MAX_KEY_BYTES = 1024**2
# Anything shorter turns up inside other words by chance, so it must stand as a word of its own.
_DISTINCTIVE = 4
_SHORTEST_PART = 3
_FIRST_WORDS = (
    "Amber Bold Brisk Calm Clever Coral Daring Eager Gentle Golden Hardy Indigo Jolly Keen Lively "
    "Lucky Merry Misty Nimble Noble Polar Quiet Rapid Royal Silver Sunny Swift Velvet Witty Zesty"
)
_SECOND_WORDS = (
    "Badger Bison Condor Cricket Dolphin Falcon Ferret Gecko Heron Ibex Jaguar Kestrel Koala Lemur "
    "Lynx Magpie Marmot Narwhal Ocelot Osprey Otter Panda Pelican Puffin Quokka Raven Tapir Toucan "
    "Walrus Wombat"
)


@dataclass(frozen=True)
class PublicNames:
    pseudonyms: dict[str, str]
    """Team name to pseudonym, for the teams that need one."""

    def of(self, team: str) -> str:
        return self.pseudonyms.get(team, team)

    def keyed(self, by_team: Mapping[str, T]) -> dict[str, T]:
        return {self.of(team): value for team, value in by_team.items()}

    def within(self, text: str) -> str:
        """`text` with each mention of a team replaced."""
        if not self.pseudonyms:
            return text
        names = "|".join(map(re.escape, sorted(self.pseudonyms, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda found: self.of(found.group()), text)


def names_that_identify(run: Run) -> list[str]:
    """Teams named after one of their members, or after the whole of any student's name or id."""
    rosters = [team.members for team in run.teams] + [team.members for team in run.missing]
    everyone = {
        whole
        for members in rosters
        for student in members
        for whole in _whole_identifiers(student)
        if len(whole) >= _DISTINCTIVE
    }

    def identifies(team: Team) -> bool:
        squeezed = _squeezed(team.name)
        return any(whole in squeezed for whole in everyone) or any(
            _named_after(team.name, member) for member in team.members
        )

    return [team.name for team in run.teams if identifies(team)]


def assign_pseudonyms(
    teams: Sequence[str], whole_class: Iterable[str], folder: Path
) -> PublicNames:
    """Give `teams` pseudonyms, keeping those already in the folder's key.

    They are drawn at random: one derived from the name or the seed could be worked backwards.
    """
    if not teams:
        return PublicNames({})
    key_path = folder / KEY_FILE
    key = read_key(folder)
    shown = [*set(whole_class).difference(teams), *(key[team] for team in teams if team in key)]
    if unusable := [name for name, uses in Counter(shown).items() if uses > 1 or not name]:
        raise _bad_key(key_path, f'"{unusable[0]}" would not tell one team from another')
    used = {name.casefold() for name in [*shown, *key.values()]}
    unused = (name for name in _random_names() if name.casefold() not in used)
    if new := {team: next(unused) for team in teams if team not in key}:
        key |= new
        stored = {"format": KEY_FORMAT, "pseudonyms": key}
        write_atomically(key_path, json.dumps(stored, indent=1, ensure_ascii=False) + "\n")
    return PublicNames({team: key[team] for team in teams})


def _random_names() -> Iterator[str]:
    """Every pair of words, shuffled, and then again with a number, without end."""
    names = [f"{a} {b}" for a in _FIRST_WORDS.split() for b in _SECOND_WORDS.split()]
    secrets.SystemRandom().shuffle(names)
    yield from names
    for lap in count(2):
        yield from (f"{name} {lap}" for name in names)


def read_key(folder: Path) -> dict[str, str]:
    """Every pseudonym given so far, by team."""
    path = folder / KEY_FILE
    if not path.exists():
        return {}
    text = decode(read_input(path, "pseudonym key", _MAX_KEY_BYTES)).text
    try:
        stored = json.loads(unicodedata.normalize("NFC", text))
        refuse_newer(path, int(stored["format"]), KEY_FORMAT)
        return {team: " ".join(name.split()) for team, name in stored["pseudonyms"].items()}
    except json.JSONDecodeError as error:
        raise _bad_key(path, f"line {error.lineno} is not JSON") from error
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise _bad_key(
            path, "it needs `format`, and `pseudonyms` with text for each team"
        ) from None


def _bad_key(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is damaged: {cause}. Fix it, or delete it to draw new pseudonyms.")


def _named_after(team: str, student: Student) -> bool:
    """Errs toward yes: a needless pseudonym costs little, and a published name cannot be undone."""
    squeezed, words = _squeezed(team), _words(team)
    for whole in _whole_identifiers(student):
        if whole == squeezed or (len(whole) >= _SHORTEST_PART and whole in squeezed):
            return True
    logins = student.username, student.github, student.email.partition("@")[0]
    for name in _words(" ".join([student.name, *logins])):
        if len(name) == 1:
            continue
        # Chinese, Japanese and Korean names are short, and nothing parts them from the next word.
        if (len(name) >= _DISTINCTIVE or not name.isascii()) and name in squeezed:
            return True
        for word in words:
            with_an_initial = name in (word, word[1:], word[:-1])
            # People shorten their names, and Canvas runs them together, as in `smithjohn`.
            part_of_it = len(word) >= _SHORTEST_PART and (
                name.startswith(word) or name.endswith(word)
            )
            if with_an_initial or part_of_it:
                return True
    return False


def _whole_identifiers(student: Student) -> set[str]:
    """Squeezed. A name also counts with its last word first, and with its first word last."""
    name = _words(student.name)
    return {
        "".join(name),
        "".join(name[-1:] + name[:-1]),
        "".join(name[1:] + name[:1]),
        _squeezed(student.username),
        _squeezed(student.github),
        _squeezed(student.email.partition("@")[0]),
        _squeezed(student.id).lstrip("0"),
        _squeezed(student.lms_id),
    } - {""}


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", unaccented(text)).casefold()


def _words(text: str) -> list[str]:
    """The runs of letters, parted at each capital too: `AdaQ_2` is `ada` and `q`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", unaccented(text))
    return re.findall(r"[^\W\d_]+", parted.casefold())
