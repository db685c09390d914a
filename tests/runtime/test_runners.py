"""What both runners give a player, in both sandboxes: data files, seeds and wide answers."""

from contextlib import closing

import pytest

from grader.rubric import Limits
from grader.runtime import protocol
from grader.runtime.api import prepare_api
from grader.runtime.connection import Connection
from grader.runtime.engine import Engine
from grader.runtime.probe_game import probe_api
from grader.runtime.sandbox_kinds import make_sandbox
from grader.submission import Program

DATA = {"weights.txt": b"7", "team/weights.txt": b"7", "data/größe.bin": bytes(range(256)) * 8000}

PYTHON = """
import importlib.resources, os, pathlib, pkgutil, random

class Probe:
    def run(self):
        here = os.path.dirname(__file__)
        assert open("weights.txt").read() == open(here + "/weights.txt").read() == "7"
        assert importlib.resources.files("team").joinpath("weights.txt").read_text() == "7"
        assert pkgutil.get_data("team", "weights.txt") == b"7"
        assert pathlib.Path(here, "../data/größe.bin").read_bytes() == bytes(range(256)) * 8000
        assert os.getuid() == 0 or not os.access("weights.txt", os.W_OK)
        random.seed()
        return random.Random().getrandbits(30) ^ random.getrandbits(30)
"""

JAVA = """
package team;

import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ThreadLocalRandom;

public class Probe implements java.util.function.IntSupplier {
    private static final Random SHARED = new Random();
    private final ThreadLocalRandom local = ThreadLocalRandom.current();

    public int getAsInt() {
        try {
            check(Files.readString(Path.of("weights.txt")).equals("7"));
            check(getClass().getResourceAsStream("weights.txt").read() == '7');
            check(ClassLoader.getSystemResourceAsStream("weights.txt").read() == '7');
            check(Files.size(Path.of("data/größe.bin")) == 2_048_000L);
            check(System.getProperty("user.name").equals("root")
                    || !Files.isWritable(Path.of("weights.txt")));
        } catch (java.io.IOException missing) {
            throw new IllegalStateException(missing);
        }
        check(java.util.logging.Level.INFO.intValue() == 800); // Not in java.base.
        check(new Random(42).nextInt() == -1170105035);
        List<Integer> cards = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8));
        Collections.shuffle(cards);
        cards.add(course.Dice.roll());
        return Objects.hash(SHARED.nextInt(), local.nextInt(1, 999), Math.random() * 2.5, cards);
    }

    private static void check(boolean holds) {
        if (!holds) throw new IllegalStateException();
    }
}
"""

DICE = """
package course;

public class Dice {
    public static int roll() {
        return new java.util.Random().nextInt();
    }
}
"""

PROGRAMS = {
    "python": Program("python", {"team/probe.py": PYTHON}, {"probe": "team.probe:Probe"}, DATA),
    "java": Program("java", {"team/Probe.java": JAVA}, {"probe": "team.Probe"}, DATA),
}


@pytest.mark.parametrize("language", PROGRAMS)
@pytest.mark.parametrize(
    "kind",
    [
        pytest.param("docker", marks=pytest.mark.docker),
        pytest.param("local", marks=pytest.mark.java),
    ],
)
def test_a_player_reads_its_data_files_and_its_chances_follow_its_seed(kind, language):
    sandbox, program = make_sandbox(kind, Limits()), PROGRAMS[language]
    sandbox.prepare(print)
    seeds = [5, 6, 5]
    api = prepare_api(sandbox, language, {**probe_api(language), "course/Dice.java": DICE})
    with closing(Connection(sandbox, program, api)) as connection:
        assert not connection.load().errors
        entries = [
            protocol.open_lane(lane, program.classes["probe"], "", seed, False)
            + protocol.entry_header(protocol.EVENTS, lane, 0)
            for lane, seed in enumerate(seeds)
        ]
        connection.send(b"".join(entries), opens_lane=True)
        (first, other, again), reports = connection.receive(len(seeds))
    assert reports == []
    assert first == again != other
    assert connection.usage.calls == 2 * len(seeds)


def test_an_answer_may_be_a_kilobyte_wide_and_no_wider():
    def parsed(note):
        body = b"step" + bytes(16) + bytes(8) + note.encode()
        return protocol.parse_answers(body, b"step", 2, ())[:2]

    assert parsed('[{"place": 1, "wide": "%s"}]' % ("f" * 2048)) == ([0, 2**8192 - 1], [])
    for place, digits in [(1, "f" * 2050), (2, "f"), (-1, "f"), (0, "-1")]:
        with pytest.raises(protocol.Malformed):
            parsed(f'[{{"place": {place}, "wide": "{digits}"}}]')


def test_engines_are_told_apart_by_what_they_say_of_themselves():
    podman = {"Components": [{"Name": "Podman Engine"}, {"Name": "Conmon"}]}
    quota = {"CpuCfsQuota": True, "CpuCfsPeriod": True}
    assert Engine.parse(podman, {"MemTotal": 2 << 30}) == Engine(True, False, 2048)
    assert Engine.parse({"Components": None}, {"MemTotal": 1 << 30} | quota) == Engine(
        False, True, 1024
    )
