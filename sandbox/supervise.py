"""Runs a runner, ends it when the host goes away, and reports how it ended. POSIX only.

In a container this is process 1, which nothing inside can signal. So a container that stops
without the closing line was stopped from outside, and the student is not to blame.
"""

import _signal as signal  # `signal` would import `enum`, and double this script's start.
import os
import select
import sys

MEMORY_COUNTERS = ("/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control")


def open_pipes(folder: str) -> list[int]:
    """The host's named pipes, or none if it is not at their other end. It is told which."""
    try:
        streams = [
            os.open(f"{folder}/in", os.O_RDONLY | os.O_NONBLOCK),
            os.open(f"{folder}/out", os.O_WRONLY | os.O_NONBLOCK),  # It fails with no reader.
        ]
    except OSError:
        streams = []
    os.write(1, b"1" if streams else b"0")
    return streams


def become_runner(command: list[str], pipes: list[int]) -> None:
    os.setsid()
    # The protocol moves to other descriptors, so no way of printing can reach it.
    streams = pipes or [os.dup(0), os.dup(1)]
    for stream in streams:
        os.set_blocking(stream, True)
        os.set_inheritable(stream, True)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    if os.getppid() == 1:
        try:
            with open("/proc/self/oom_score_adj", "w") as score:
                score.write("1000")  # Out of memory, the kernel takes the runner, not us.
        except OSError:
            pass
    os.environ["GRADER_STREAMS"] = f"{streams[0]} {streams[1]}"
    os.execvp(command[0], command)


def ran_out_of_memory() -> bool:
    for path in MEMORY_COUNTERS:
        if os.getpid() == 1 and os.path.exists(path):
            with open(path) as counters:
                return any(
                    line.split()[0] == "oom_kill" and line.split()[1] != "0" for line in counters
                )
    return False


def end_strays(runner: int, seen_before: set[int]) -> set[int]:
    """End processes that the player has left running since the last look, a second ago.

    The runner's clock covers its threads, but not these. Only ever called inside a container.
    """
    strays = {int(name) for name in os.listdir("/proc") if name.isdigit()} - {1, runner}
    for stray in strays & seen_before:
        try:
            os.kill(stray, signal.SIGKILL)
        except OSError:
            pass
    return strays


def main() -> None:
    host = os.getppid()
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    if os.getpid() != 1:
        signal.signal(signal.SIGTERM, lambda *_: None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    command = sys.argv[1:]
    option, _, value = (command.pop(0) if command[0].startswith("--") else "").partition("=")
    keeps_children = option == "--keep-children"
    runner = os.fork()
    if runner == 0:
        become_runner(command, open_pipes(value) if option == "--pipes" else [])

    watch = select.poll()
    watch.register(0, select.POLLHUP)
    watch.register(woken, select.POLLIN)
    status = None
    strays: set[int] = set()
    while status is None and os.getppid() == host:
        ready = dict(watch.poll(1000))
        if 0 in ready or (woken in ready and signal.SIGTERM in os.read(woken, 4096)):
            break
        if os.getpid() == 1 and not ready and not keeps_children:
            strays = end_strays(runner, strays)
        # Orphans come to process 1, and count against the process limit until they are reaped.
        while status is None and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            status = ended[1] if ended[0] == runner else None
    try:
        os.killpg(runner, signal.SIGKILL)
    except OSError:
        pass
    if status is not None:
        code = os.waitstatus_to_exitcode(status)
        cause = "exited"
        if code == -signal.SIGPROF:
            cause = "timeout"
        elif code == -signal.SIGKILL and ran_out_of_memory():
            cause = "out_of_memory"
        os.write(2, f"\ncardgrader-ended {cause} {code}\n".encode())


if __name__ == "__main__":
    main()
