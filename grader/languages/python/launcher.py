"""Starts a team's program with a say in where its log goes. See `languages/project.py`.

It runs in the sandbox, in the project's folder: `launcher.py MODE MODULE FOLDER...`.
"""

import importlib.util
import io
import logging
import os
import runpy
import site
import sys
import threading
import time
import traceback
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

CUT_SHORT, IDLE = 86, 87
WATCH_SECONDS, LEAST_WORK_SECONDS = 15, 0.2
LOG_BYTES, OUTPUT_BYTES = 500_000, 20_000_000


class Bounded(io.FileIO):
    room = 0

    def write(self, data: Any) -> int:
        self.room -= len(data)
        if self.room < 0:
            os._exit(CUT_SHORT)
        return super().write(data)


def bounded(target: int | str, most: int) -> io.TextIOWrapper:
    raw = Bounded(target, "w", closefd=isinstance(target, str))
    raw.room = most
    return io.TextIOWrapper(raw, "utf-8", "replace", write_through=True)


def watch() -> None:
    """A program that has started others may well be waiting for them."""
    while True:
        before = time.process_time()
        time.sleep(WATCH_SECONDS)
        is_alone = "multiprocessing" not in sys.modules
        if is_alone and time.process_time() - before < LEAST_WORK_SECONDS:
            os._exit(IDLE)


def hold_to_the_images_python() -> None:
    parse = importlib.import_module("cardgrader_runner.newer_python").as_in_the_image
    usual, home = SourceFileLoader.get_code, Path.cwd()

    def get_code(loader: SourceFileLoader, name: str) -> Any:
        if not (path := Path(loader.path)).is_relative_to(home):
            return usual(loader, name)
        return compile(parse(path.read_text("utf-8"), str(path)), path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def build(module: str, runs_it: bool) -> None:
    try:
        if runs_it:
            importlib.import_module(module)
        elif (spec := importlib.util.find_spec(module)) and spec.origin:
            SourceFileLoader(module, spec.origin).get_code(module)
    except BaseException as error:  # Even `sys.exit`, in a script with no guard.
        frames, home = traceback.extract_tb(error.__traceback__), Path.cwd()
        own = [
            frame
            for frame in frames
            if os.path.normpath(frame.filename).startswith(f"{home}{os.sep}")
        ]
        lines = traceback.format_list(own) + traceback.format_exception_only(error)
        text = "".join(lines).replace(f"{home}{os.sep}", "")
        Path("cardgrader-compiler.txt").write_text(text, "utf-8", "replace")
        sys.exit(1)


def run(module: str, logs_all: bool) -> None:
    sys.stdout = bounded(1, LOG_BYTES if logs_all else OUTPUT_BYTES)
    log = bounded("cardgrader-log.txt", LOG_BYTES) if logs_all else sys.stdout

    def is_enabled(logger: logging.Logger, level: int) -> bool:
        return logs_all or (logger.name == "__main__" and level >= logging.INFO)

    def handle(_: logging.Logger, record: logging.LogRecord) -> None:
        log.write(f"{record.levelname} - {record.getMessage()}\n")

    # Deaf to the team's levels and handlers, however they are set.
    logging.Logger.isEnabledFor = is_enabled  # type: ignore[method-assign, assignment]
    logging.Logger.handle = handle  # type: ignore[method-assign, assignment]
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    mode, wanted, *folders = sys.argv[1:]
    del sys.argv[1:]
    sys.path[:1] = [str(Path(folder).resolve()) for folder in folders]
    if sys.version_info >= (3, 14):
        hold_to_the_images_python()
    site.setquit()  # `-S` leaves out `exit` and `quit`.
    threading.Thread(target=watch, daemon=True).start()
    if mode in ("load", "parse"):
        build(wanted, runs_it=mode == "load")
    else:
        run(wanted, logs_all=mode == "log")
