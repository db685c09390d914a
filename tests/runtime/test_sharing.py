"""Named pipes to a container, and sandboxes that pass from worker to worker."""

import tempfile

import pytest

from grader.runtime import docker_channels, docker_sandbox, probes
from grader.runtime.engine import connect
from grader.runtime.workers import Workers
from grader.submission import Program
from grader.tournaments.matches import Match
from grader.tournaments.playing import play_matches
from tests.runtime.harness import arena, entrant
from tests.support import python_player, until

pytestmark = pytest.mark.docker

TEAMS = {name: entrant(name, python_player(name)) for name in ("Ann", "Bob", "Cyd")}
PAIRS = {("Ann", "Bob"): 20}
# More than a pipe holds.
PADDED = [entrant("Ann", python_player("Ann") + "#" * 300_000), TEAMS["Bob"]]


@pytest.fixture(scope="module")
def docker():
    with arena("docker") as made:
        made.expected = made.play(PADDED, PAIRS)
        made.pool.stop()
        made.sandbox.clean_up()
        yield made


def containers(docker):
    ours = {"label": f"{docker_sandbox.LABEL}={docker.sandbox.run_id}", "status": "running"}
    return {container["Id"] for container in connect().containers(filters=ours)}


def unseen_by_the_engine(private):
    return docker_channels.make_pipes(private) / "missing"


def not_the_same_pipes(private):
    """As when a virtual machine is given the files, but has pipes of its own behind them."""
    docker_channels.make_pipes(private)
    (private / "other").mkdir()
    return docker_channels.make_pipes(private / "other")


@pytest.mark.parametrize("make_pipes", [unseen_by_the_engine, not_the_same_pipes])
def test_where_pipes_do_not_work_the_engine_relays_the_same_games(docker, monkeypatch, make_pipes):
    monkeypatch.setattr(docker_sandbox, "make_pipes", make_pipes)
    assert docker.play(PADDED, PAIRS) == docker.expected
    players = docker.pool.players(docker.sandbox, docker.rubric.make_game(), PADDED)
    assert [player.detach() for player in players.values()] == [None, None]
    docker.pool.stop()
    docker.sandbox.clean_up()


def test_no_mount_can_be_written_to_and_the_pipes_leave_the_hosts_disk(
    docker, monkeypatch, tmp_path
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    source = """
import os
class Probe:
    def run(self):
        folders = "/mnt", "/usr", "/opt", "/srv"
        read_only = all(os.statvfs(folder).f_flag & os.ST_RDONLY for folder in folders)
        return int(read_only and not os.listdir("/mnt"))
"""
    program = Program("python", {"probe.py": source}, {"probe": "probe:Probe"})
    assert probes.run_probe(docker.sandbox, program)[0] == 1
    assert not list(tmp_path.iterdir())
    docker.sandbox.clean_up()


def play_on(workers, docker, worker, *teams):
    match = Match("test", teams, 20)
    arguments = docker.sandbox, docker.rubric, {t: TEAMS[t] for t in teams}, [match], 1
    job = workers._submit(worker, play_matches, (*arguments, workers.pool)).result()
    assert job.failures == {}
    return job.results


def test_workers_take_over_each_others_sandboxes_within_the_room(docker):
    with Workers(2, memory_mb=200) as workers:
        assert workers.room == 2
        assert play_on(workers, docker, 0, "Ann", "Bob") == docker.expected
        first = containers(docker)
        assert play_on(workers, docker, 1, "Ann", "Bob") == docker.expected
        assert (containers(docker), len(first)) == (first, 2)

        connect().kill(next(iter(first)))  # While nobody is using it.
        assert play_on(workers, docker, 0, "Ann", "Bob") == docker.expected

        second = containers(docker)
        play_on(workers, docker, 1, "Ann", "Cyd")
        until(lambda: len(containers(docker)) == 2)
        assert len(containers(docker) & second) == 1
        workers.release()
        until(lambda: not containers(docker))
