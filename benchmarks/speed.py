"""Speed and memory, side by side in one run. It prints the tables of docs/performance.md.

Run it on an otherwise idle Linux machine with Docker and a JDK. Name rows to run only those.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

import sample_classes

HERE = Path(__file__).resolve().parent.parent
RUNS = 3
"""Of the short rows. The median is shown."""
RLCARD_SECONDS = 4


@dataclass
class Cost:
    seconds: float = 0
    processor_seconds: float = 0
    megabytes: float = 0
    containers: int = 0
    results: dict[str, Any] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return sum(tournament["games"] for tournament in self.results["tournaments"].values())

    def __str__(self) -> str:
        return (
            f"{self.seconds:,.0f} s ({self.processor_seconds:,.0f} s of processor), "
            f"{self.megabytes / 1024:.1f} GB, {self.containers} containers, {self.games:,} games"
        )


@contextmanager
def measured() -> Iterator[Cost]:
    """Of the whole machine, so that the containers and the engine count."""

    def available() -> float:
        lines = Path("/proc/meminfo").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if "MemAvailable" in line) / 1024

    def busy() -> float:
        user, nice, system, _, _, hard, soft = map(int, Path("/proc/stat").read_text().split()[1:8])
        return (user + nice + system + hard + soft) / os.sysconf("SC_CLK_TCK")

    def sample() -> None:
        while not done.wait(0.5):
            cost.megabytes = max(cost.megabytes, before - available())
            mounts = Path("/proc/mounts").read_text()
            cost.containers = max(cost.containers, mounts.count("/merged "))

    cost, done, before = Cost(), threading.Event(), available()
    began, used = time.perf_counter(), busy()
    threading.Thread(target=sample, daemon=True).start()
    yield cost
    cost.seconds, cost.processor_seconds = time.perf_counter() - began, busy() - used
    done.set()


@dataclass
class Checkout:
    """A version of the grader, run as a user would run it."""

    root: Path
    scratch: Path

    def run(self, *arguments: object, out: Path | None = None) -> Cost:
        out = out or Path(tempfile.mkdtemp(dir=self.scratch))
        with measured() as cost:
            self.command(*arguments, "--out", out)
        if (out / "results.json").exists():
            cost.results = json.loads((out / "results.json").read_text())
        return cost

    def command(self, *arguments: object) -> None:
        environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True)
        if done.returncode:
            sys.exit(f"`grader {arguments[0]}` failed in {self.root}:\n{done.stderr.decode()}")

    def warm_up(self) -> None:
        """Build the image and fill the caches, which a machine does only once."""
        folder = sample_classes.simple_class(self.scratch / "two", 2)
        self.run("tournament", folder, "--games", 2)


def rlcard_rate() -> float:
    import rlcard
    from rlcard.agents import RandomAgent

    environment = rlcard.make("uno", config={"seed": 1})
    environment.set_agents([RandomAgent(environment.num_actions) for _ in range(2)])
    began, games = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - began) < RLCARD_SECONDS:
        environment.run(is_training=False)
        games += 1
    return games / elapsed


def round_robin_of_eight(grader: Checkout, games: int) -> Cost:
    folder = sample_classes.simple_class(grader.scratch / "eight", 8)
    return grader.run("tournament", folder, "--only", "one-on-one", "--games", games)


def against_rlcard(grader: Checkout) -> str:
    # A shared machine's speed drifts, so RLCard is timed just before and after every run.
    runs, after = [], rlcard_rate()
    for _ in range(RUNS):
        before, cost, after = after, round_robin_of_eight(grader, 2000), rlcard_rate()
        ours, peer = cost.games / cost.seconds, (before + after) / 2
        runs.append((ours / peer, ours, peer))
    runs.sort()
    ratio, ours, peer = runs[RUNS // 2]
    spread = f"{runs[0][0]:.1f} to {runs[-1][0]:.1f}"
    return f"{ratio:.1f}x ({spread}): {ours:,.0f} games a second to {peer:,.0f}"


def start_up(grader: Checkout) -> str:
    # Enough games that every container is started, and few enough to take little time.
    costs = [round_robin_of_eight(grader, 72) for _ in range(RUNS)]
    longer = round_robin_of_eight(grader, 1072)
    seconds = median(cost.seconds for cost in costs)
    return f"{seconds - 0.072 * (longer.seconds - seconds):.1f} s"


def class_of_thirty(grader: Checkout) -> str:
    folder = Path(tempfile.mkdtemp(dir=grader.scratch))
    command = "grade", sample_classes.simple_class(folder / "class", 30), "--games", 200
    first, again = (grader.run(*command, out=folder / "run") for _ in range(2))
    sample_classes.simple_class(folder / "class", 31)
    late = grader.run(*command, out=folder / "run")
    return f"{first}. Again: {again.seconds:.0f} s. With a 31st team: {late.seconds:.0f} s"


def large_class(grader: Checkout) -> str:
    if grader.root != HERE:
        return "Not run"
    cost = grader.run("tournament", sample_classes.varied_class(grader.scratch / "large", 300))
    endings = [
        f"{each['title']}: {'settled' if each['settled'] else 'shared'}, {len(each['winners'])} won"
        for each in cost.results["tournaments"].values()
    ]
    return f"{cost}. {'. '.join(endings)}"


def misbehaving(grader: Checkout) -> str:
    folder = sample_classes.misbehaving_class(grader.scratch / "misbehaving")
    cost = grader.run("grade", folder, "--games", 200)
    verdicts = [
        f"{team['name']} {'+'.join(sorted({fault['code'] for fault in team['faults']}))}"
        for team in cost.results["teams"]
        if team["faults"]
    ]
    return f"{cost.seconds:.0f} s. {', '.join(verdicts)}"


def one_slow_team(grader: Checkout) -> str:
    if grader.root != HERE:
        return "Not run"
    classes = sample_classes.class_with_a_thinker, sample_classes.simple_class
    slow, quick = (
        grader.run("grade", write(grader.scratch / write.__name__, 8), "--games", 200)
        for write in classes
    )
    return f"{slow.seconds:.0f} s, and {quick.seconds:.0f} s without it"


def hearts(grader: Checkout) -> str:
    folder = sample_classes.hearts_class(grader.scratch / "hearts", 6)
    cost = grader.run("tournament", folder, "--rubric", "hearts", "--games", 400)
    return f"{cost.seconds:.0f} s, {cost.games:,} games"


def self_check(grader: Checkout) -> str:
    def seconds(name: str) -> float:
        return median(grader.run("check", sample_classes.PLAYERS / name).seconds for _ in range(5))

    return f"Java {seconds('Plain'):.1f} s, Python {seconds('PyPlain'):.1f} s"


ROWS: dict[str, tuple[str, Callable[[Checkout], str]]] = {
    "games": ("8 teams, 2,000 games a pair, against RLCard", against_rlcard),
    "start": ("Starting and stopping that run", start_up),
    "class": ("30 teams graded, both tournaments at `--games 200`", class_of_thirty),
    "misbehaving": ("10 teams, of which 8 hang, flood, exit or exhaust memory", misbehaving),
    "slow": ("8 teams and one that thinks for 4 ms, at `--games 200`", one_slow_team),
    "hearts": ("6 Hearts teams, at `--games 400`", hearts),
    "check": ("`grader check` on a legal player", self_check),
    "large": ("300 teams, both tournaments until settled", large_class),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--against", type=Path, metavar="DIR", help="another checkout, to compare")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}; choose from {', '.join(ROWS)}")
    if options.against and not (options.against / "grader").is_dir():
        parser.error(f"{options.against} is no checkout: it has no `grader` folder")
    roots = {"This version": HERE}
    if options.against:
        roots[options.against.name] = options.against.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        graders = [Checkout(root, Path(scratch)) for root in roots.values()]
        for grader in graders:
            grader.warm_up()
        print(f"{len(os.sched_getaffinity(0))} cores, Python {sys.version.split()[0]}\n")
        print(f"| | {' | '.join(roots)} |\n|---{'|---' * len(roots)}|")
        for title, measure in (ROWS[row] for row in options.rows or ROWS):
            print(f"| {title} | {' | '.join(map(measure, graders))} |", flush=True)


if __name__ == "__main__":
    main()
