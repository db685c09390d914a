"""No game: calls `run()` on a probe, for the control player and `grader doctor`."""

from cardgrader_runner.lane import Lane


class Adapter:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._probe = lane.new_player()

    def play(self, events: bytes) -> int:
        self._lane.call = ("run",)
        self._lane.calls += 1
        return int(self._probe.run())
