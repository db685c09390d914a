"""The `grader` command: its subcommands, and how failures become exit statuses."""

import atexit
import gc
import io
import os
import signal
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from grader import __version__
from grader.cli.console import say, warn
from grader.errors import GraderError, InputError, unforeseen

# Each command is the function of that name in its module. Only the one asked for is imported,
# which keeps `grader check` quick.
COMMANDS = {
    "demo": "grade",
    "grade": "grade",
    "tournament": "grade",
    "export": "export",
    "publish": "publish",
    "mark": "mark",
    "ladder": "ladder",
    "handout": "handout",
    "init": "init",
    "check": "check",
    "replay": "replay",
    "play": "play",
    "gradescope": "gradescope",
    "simulate": "simulate",
    "new-game": "authoring",
    "test-game": "authoring",
    "doctor": "machine",
    "image": "machine",
}

# Exit statuses.
FOUND_FAULT = 1
BAD_INPUT = 2
OUR_FAILURE = 3
INTERRUPTED = 130


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"cardgrader {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Grade card-game players written in Java or Python."""


def _build_app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    # A handout's wheel lacks the instructor's commands.
    present = [name for name, module in COMMANDS.items() if find_spec(f"grader.cli.{module}")]
    # Help and "no such command" need every command.
    needed = arguments[:1] if arguments and arguments[0] in present else present
    for name in needed:
        module = import_module(f"grader.cli.{COMMANDS[name]}")
        # A module's `Command`, if it has one, replaces Typer's way of parsing.
        function = getattr(module, name.replace("-", "_"))
        app.command(name, cls=getattr(module, "Command", None))(function)
    return app


def main() -> None:
    atexit.register(gc.freeze)  # Or Python would spend a fifth of a second on a last collection.
    gc.set_threshold(100_000)  # At the default, collecting takes a tenth of a short command.
    # A name that the terminal's encoding lacks must not end the command.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Either signal unwinds as Ctrl-C does, so that sandboxes are cleaned up.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        _build_app(sys.argv[1:])(prog_name="grader")
    except InputError as error:
        warn(str(error), "red")
        sys.exit(BAD_INPUT)
    except GraderError as error:
        warn(str(error), "red")
        sys.exit(OUR_FAILURE)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "docker":
            warn(
                "The docker library is not installed. Add --sandbox local, or install it with pip."
            )
            sys.exit(BAD_INPUT)
        if os.environ.get("GRADER_TRACEBACK"):
            raise
        warn(f"{unforeseen(error)} GRADER_TRACEBACK=1 shows where.", "red")
        sys.exit(OUR_FAILURE)
