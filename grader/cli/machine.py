"""`grader doctor` and `grader image`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from grader import compiled
from grader.assets import DEFAULT_GAME
from grader.checks.style import require_tools
from grader.cli.console import say, warn
from grader.cli.main import OUR_FAILURE
from grader.cli.options import RubricOption, SandboxKind, SandboxOption
from grader.errors import GraderError, InputError
from grader.languages import LANGUAGES
from grader.rubric import load_rubric
from grader.runtime import probes
from grader.runtime.engine import connect
from grader.runtime.image import ensure_image
from grader.runtime.sandbox import Sandbox
from grader.runtime.sandbox_kinds import make_sandbox
from grader.submission import Language

_note = partial(warn, style="cyan")


def image(
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Build it again even if it is up to date.")
    ] = False,
) -> None:
    """Build the sandbox image, and print its name."""
    say(ensure_image(_note, rebuild))


def doctor(
    rubric: RubricOption = DEFAULT_GAME, sandbox: SandboxOption = SandboxKind.DOCKER
) -> None:
    """Check this machine, and prove that each limit bites."""
    loaded = load_rubric(rubric)
    chosen = make_sandbox(sandbox.value, loaded.limits)
    contained = sandbox is SandboxKind.DOCKER
    if contained and not (
        _check("Docker engine", lambda: str(connect().version()["Version"]))
        and _check("Sandbox image", partial(ensure_image, _note))
    ):
        raise typer.Exit(OUR_FAILURE)
    try:
        # The quickest to start come first.
        languages = sorted(LANGUAGES.values(), key=lambda language: language.is_compiled)
        runs = {e.name: _check(e.title, partial(_runtime, chosen, e.name)) for e in languages}
        passed = list(runs.values())
        for probe in probes.limit_probes(loaded.limits):
            if runs[probe.program.language] and (contained or not probe.needs_container):
                passed.append(_check(probe.claim, partial(_prove, chosen, probe)))
    finally:
        chosen.clean_up()
    if not compiled.is_in_use():
        say(
            "note    The Uno referee is not compiled, so its games are slower. "
            "Install a C compiler, then install cardgrader again."
        )
    if loaded.style.checkstyle:
        passed.append(_check("Checkstyle", partial(require_tools, loaded.style)))
    if not all(passed):
        raise GraderError("This machine is not ready to grade. Fix what failed above.")
    isolation = "" if contained else " The local sandbox isolates nothing: run only trusted code."
    say(f"This machine is ready.{isolation}")


def _check(title: str, action: Callable[[], str | None]) -> bool:
    try:
        detail = action()
    except (GraderError, InputError) as error:
        say(f"FAILED  {title}: {error}", "red")
        return False
    say(f"ok      {title}: {detail}" if detail else f"ok      {title}")
    return True


def _runtime(sandbox: Sandbox, language: Language) -> str:
    result, version = probes.run_probe(sandbox, probes.greeting(language))
    if result != 1:
        raise GraderError(f"a correct program gave `{result}`. Try `grader image --rebuild`.")
    return version


def _prove(sandbox: Sandbox, probe: probes.Probe) -> None:
    result, _ = probes.run_probe(sandbox, probe.program)
    if not probe.passes(result):
        raise GraderError(
            f"the probe gave `{result}`. Rootless Docker needs cgroup v2 with the cpu, memory and "
            "pids controllers delegated to your user; `docker info` warns of any that it lacks."
        )
