"""When the machine fails, nobody is blamed, and nothing is left behind."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlunsplit

import docker
import pytest

from grader.errors import GraderError
from grader.files import write_atomically
from grader.runtime.docker_sandbox import LABEL, DockerSandbox
from grader.runtime.engine import explain
from grader.runtime.image import debian_mirror
from grader.runtime.workers import Workers
from tests.support import grader, legality, quick_rubric, read_results, until, write_class

RUN_ID = "GRADER_TEST_RUN_ID"
# The command itself, but for a run id that the test knows, so that it touches only its own.
COMMAND = f"""
import os, dataclasses, grader.runtime.sandbox_kinds as sandboxes
make = sandboxes.make_sandbox
run_id = os.environ["{RUN_ID}"]
sandboxes.make_sandbox = lambda *given: dataclasses.replace(make(*given), run_id=run_id)
from grader.cli.main import main
main()
"""


class Grading:
    def __init__(self, tmp_path, *options):
        self.id = f"test-{os.getpid()}-{tmp_path.name}"
        self.out = tmp_path / "out"
        self.engine = docker.from_env().api
        folder = write_class(tmp_path / "class", Ann="PyPlain", Bob="PyChatty")
        arguments = [
            "grade",
            folder,
            "--out",
            self.out,
            "--rubric",
            quick_rubric(tmp_path),
            *options,
        ]
        self.process = subprocess.Popen(
            [sys.executable, "-c", COMMAND, *map(str, arguments)],
            env=os.environ | {RUN_ID: self.id},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def containers(self, **filters):
        found = self.engine.containers(all=True, filters={"label": f"{LABEL}={self.id}", **filters})
        return [container["Id"] for container in found]

    def running(self):
        return self.containers(status="running")

    def kill(self, container):
        with suppress(docker.errors.APIError):
            self.engine.kill(container)

    def finish(self):
        self.output = self.process.communicate(timeout=120)[0]
        assert "Traceback" not in self.output
        return self.process.returncode

    def reach_tournament(self):
        for line in self.process.stdout:
            if "Stage one" in line:
                return until(lambda: len(self.running()) >= 2)
        raise AssertionError("it ended early")


@contextmanager
def grading(tmp_path, *options):
    run = Grading(tmp_path, *options)
    try:
        yield run
    finally:
        run.process.kill()
        run.process.wait()
        DockerSandbox(None, run.id).clean_up()


@pytest.mark.docker
def test_a_container_killed_once_is_tried_again(tmp_path):
    with grading(tmp_path, "--games", 40, "--jobs", 1) as run:
        run.kill(until(run.running)[0])
        run.reach_tournament()
        run.kill(until(run.running)[0])
        assert run.finish() == 0
        teams = read_results(run.out)["teams"].values()
        assert [(legality(t), t["tournament_faults"]) for t in teams] == [(70, [])] * 2
        assert run.containers() == []


@pytest.mark.docker
def test_containers_that_are_always_killed_leave_teams_not_graded(tmp_path):
    with grading(tmp_path, "--rubric", "uno") as run:
        while run.process.poll() is None:
            for container in run.running():
                run.kill(container)
        assert run.finish() == 3
        for team in read_results(run.out)["teams"].values():
            assert (team["status"], team["score"], team["faults"]) == ("not_graded", None, [])
            assert "stopped from outside" in team["reason"]


@pytest.mark.docker
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_leaves_no_container(tmp_path, jobs):
    with grading(tmp_path, "--games", 50_000, "--jobs", jobs) as run:
        run.reach_tournament()
        os.killpg(run.process.pid, signal.SIGINT)
        assert run.finish() == 130
        assert run.containers() == []
        assert "run the same command to go on" in run.output
        assert read_results(run.out)["tournaments"] == {}  # The grades were written first.


@pytest.mark.docker
def test_after_kill_9_containers_exit_by_themselves(tmp_path):
    with grading(tmp_path, "--games", 50_000, "--jobs", 2) as run:
        run.reach_tournament()
        until(lambda: len(run.running()) == 4)
        run.process.kill()
        assert until(lambda: run.containers() == [])


@pytest.mark.docker
def test_two_runs_at_once_on_a_busy_machine_give_full_marks(tmp_path):
    folder = write_class(tmp_path / "class", Ann="PyPlain", Bob="Plain")
    options = "--no-tournaments", "--rubric", quick_rubric(tmp_path), "--out", tmp_path / "out"
    command = [sys.executable, "-m", "grader", "grade", *map(str, (folder, *options))]
    loads = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
        assert [run.wait(300) for run in runs] == [0, 0]
    finally:
        for load in loads:
            load.kill()
            load.wait()
    assert [legality(team) for team in read_results(tmp_path / "out")["teams"].values()] == [70, 70]


@pytest.mark.docker
def test_doctor_proves_the_limits():
    done = grader("doctor")
    assert done.returncode == 0, done.stdout
    assert "ok      Memory ends near 256 MB" in done.stdout and "FAILED" not in done.stdout


@pytest.mark.parametrize("command", ["grade", "tournament", "doctor"])
def test_without_an_engine_the_command_stops_and_names_the_local_sandbox(tmp_path, command):
    folder = [] if command == "doctor" else [write_class(tmp_path / "class", Ann="PyPlain")]
    done = grader(command, *folder, cwd=tmp_path, env={"DOCKER_HOST": f"unix://{tmp_path}/none"})
    assert done.returncode == 3
    assert "--sandbox local" in done.stdout + done.stderr and "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a Unix socket")
def test_a_socket_without_permission_names_the_docker_group(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("locked")
        listener.listen()
        Path("locked").chmod(0)
        user = os.geteuid()
        os.seteuid(user or 65534)  # Root may open anything.
        try:
            with pytest.raises(docker.errors.DockerException) as refusal:
                docker.APIClient(f"unix://{tmp_path}/locked", timeout=2)
        finally:
            os.seteuid(user)
    assert "`docker` group" in explain(refusal.value)


def test_a_full_disk_keeps_the_old_file_and_names_the_fix(tmp_path, monkeypatch):
    path = tmp_path / "results.json"
    path.write_text("before")
    write = Path.write_bytes

    def half_then_full(self, data):
        write(self, data[:2])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", half_then_full)
    with pytest.raises(GraderError, match=r"No space left on device.*Free some disk space"):
        write_atomically(path, "after")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "before")]


def test_a_dead_worker_is_replaced_and_fails_no_other_job(tmp_path):
    mark = repr(str(tmp_path / "died"))
    once = f"import os\nif not os.path.exists({mark}): os.mkdir({mark}); os._exit(1)"
    jobs = {"once": once, "always": "import os; os._exit(1)", "never": "pass", "bug": "1 / 0"}
    with Workers(2) as workers:
        results = dict(
            workers.as_finished(exec, [(name, (code, {})) for name, code in jobs.items()])
        )
    assert results["once"] is results["never"] is None
    assert "died 3 times" in str(results["always"])
    assert "no fault of the submission" in str(results["bug"])


def made_up(mirror):
    """An address under the reserved `.test` domain. Nothing connects to it."""
    return urlunsplit(("http", f"{mirror}.test", "/debian", "", ""))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sources.list", f"# deb {made_up('old')} x main\ndeb {made_up('m')} x main"),
        ("sources.list.d/debian.sources", f"URIs: {made_up('m')}\nComponents: main"),
    ],
)
def test_the_mirror_comes_from_the_machines_apt_sources(tmp_path, name, text):
    (tmp_path / "sources.list.d").mkdir()
    (tmp_path / "sources.list.d" / "a.list").write_text("deb https://vendor.test/apt stable main")
    (tmp_path / name).write_text(text)
    assert debian_mirror(tmp_path) == made_up("m")
