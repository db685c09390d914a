"""The team's engine: whether it compiles, and what a marker needs to judge its design."""

import re
from posixpath import basename

from grader.checks.project.hand_in import HandIn, Unbuilt, shortened
from grader.languages.project import Facility
from grader.results import Place
from grader.results.reviews import Evidence, Review
from grader.text import count, listed

MOST_PLACES = 20
_FACILITIES: dict[Facility, str] = {
    "gui": "GUI import",
    "console": "console input",
    "thread": "thread",
}
_OBSERVING = re.compile("observ|listener|subscri|callback|watcher", re.IGNORECASE)


def review_build(hand_in: HandIn) -> Review:
    path, code, name = hand_in.engine, hand_in.code, hand_in.project.engine_name
    needed = code.needed_by(path)
    supplied = [basename(each) for each in needed if each in code.supplied]
    lent = f" The course supplied {listed(supplied)}." if supplied else ""
    try:
        with hand_in.workspace() as space:
            hand_in.build(space, path)
    except Unbuilt as gap:
        if not gap.is_teams_mistake:
            raise
        # It may compile with the team's own version of such a class, which was not handed in.
        note = f"{name} does not compile.{lent}"
        return Review(fraction=0, provisional=bool(lent), note=note, evidence=gap.evidence)
    own = [basename(each) for each in needed if each in code.sources]
    text = f"Built from the team's own {listed(own)}.{lent}"
    found = Evidence(title=f"{name} compiles", outcome="passed", text=text)
    # An empty class compiles too.
    if not any(method.needs_test for method in code.methods(path, name)):
        note = (
            f"{name} compiles, but has no public method that does anything. It waits for a marker."
        )
        return Review(fraction=None, note=note, evidence=[found])
    return Review(fraction=1, evidence=[found])


def review_design(hand_in: HandIn) -> Review:
    path, code, name = hand_in.engine, hand_in.code, hand_in.project.engine_name
    methods = code.methods(path, name)
    api = [code.heading(path, name), *methods]
    evidence = [
        Evidence(
            title=f"The public API of {name}: {count(len(methods), 'member')}",
            output=shortened("\n  ".join(each.signature for each in api)),
            places=[Place(file=path, line=api[0].lines[0])],
        )
    ]
    observing = [each for each in api if _OBSERVING.search(each.signature)]
    evidence.append(
        Evidence(
            title="Named for observers" if observing else "Nothing public is named for observers",
            places=[Place(file=path, line=m.lines[0]) for m in observing],
        )
    )
    needed = [each for each in code.needed_by(path) if each in code.sources]
    for facility, what in _FACILITIES.items():
        if places := code.places_using(facility, needed):
            title = f"Found in the engine or what it uses: {what}"
            evidence.append(Evidence(title=title, outcome="failed", places=places[:MOST_PLACES]))
        else:
            evidence.append(Evidence(title=f"No {what} was found", outcome="passed"))
    note = f"A marker judges the design. The search covered {listed([*map(basename, needed)])}."
    return Review(fraction=None, note=note, evidence=evidence)
