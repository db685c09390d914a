"""Runs a team's pytest and unittest tests as often as the host asks.

See `grader/checks/student_tests/suite.py`.
"""

import ast
import builtins
import functools
import gc
import importlib
import os
import random
import sys
import traceback
import unittest
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path

import cardgrader_clock as clock
import cardgrader_hooks as hooks
import cardgrader_subject as subject

# A laptop's other packages must not make its check kinder than the grade.
LIBRARIES = (
    "pytest _pytest py pluggy iniconfig packaging pygments exceptiongroup tomli typing_extensions "
    "colorama coverage"
)
OPTIONS = ["--assert=plain", "--capture=no", "--continue-on-collection-errors"]
OPTIONS += ["-c", os.devnull, "--rootdir=.", "--confcutdir=.", "--import-mode=importlib"]
# Every run pays for each plug-in's start.
UNUSED = (
    "terminal cacheprovider stepwise faulthandler junitxml doctest pastebin setuponly setupplan "
    "unraisableexception threadexception"
)
OPTIONS += [f"-pno:{name}" for name in UNUSED.split()]

ROOT, FOLDERS = Path.cwd(), sys.argv[1:]
plan = hooks.ask("ready")


class Libraries:
    @staticmethod
    def find_spec(name, *_):
        return PathFinder.find_spec(name, FOLDERS) if name in LIBRARIES.split() else None


sys.meta_path.insert(0, Libraries)
sys.path.append(str(Path(__file__).parents[2] / "python"))

import pytest  # noqa: E402
from cardgrader_runner.newer_python import as_in_the_image  # noqa: E402

run_pytest = pytest.main


own_get_code = SourceFileLoader.get_code


def get_code(loader, name):
    if not loader.path.startswith(str(ROOT)):
        return own_get_code(loader, name)
    is_subject = Path(loader.path) == ROOT / plan.get("subject", "")
    return compiled(loader.path, is_subject, subject.sabotage if is_subject else None)


@functools.cache
def compiled(path, is_subject, sabotage):
    parse = as_in_the_image if sys.version_info >= (3, 14) else ast.parse
    tree = parse(Path(path).read_text("utf-8"), path)
    if is_subject:
        subject.rewrite(tree, plan["subject_class"])
    return compile(tree, path, "exec", dont_inherit=True)


def subject_methods():
    try:
        tree = ast.parse(Path(plan["subject"]).read_text("utf-8"))
    except (KeyError, SyntaxError):
        return {}
    methods = subject.public_methods(tree, plan["subject_class"])
    return {key: (method.name, method.lineno) for key, method in methods.items()}


class Reporter:
    """A pytest plug-in that tells the host as each file and test begins and ends."""

    def __init__(self, request):
        self.seed, self.skip, self.test_ms = request["seed"], request["skip"], request["test_ms"]
        self.generators, self.ending = [], {}

    def begin(self, name, is_test):
        clock.test, self.ending = clock.Span(self.test_ms), {"outcome": "passed"}
        hooks.test, hooks.unseen, hooks.calls_made = name, 0, 0
        random.seed(f"{self.seed} {name}")
        for generator in self.generators:
            generator.seed(random.random())
        reached = subject.take_entered()
        hooks.tell("begin", id=name, unit=name, name=name, is_test=is_test, reached=reached)

    def end(self, name):
        hooks.tell("end", id=name, reached=subject.take_entered(), **self.ending)

    def fail(self, error):
        if self.ending["outcome"] != "passed":
            return
        if isinstance(error, pytest.Collector.CollectError) and error.__cause__:
            error = error.__cause__
        frames = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
        trace = [
            (Path(file).relative_to(ROOT).as_posix(), line or 1)
            for file, line in reversed(frames)
            if Path(file).is_relative_to(ROOT)
        ]
        said = f"{type(error).__name__}: {error}".replace(f"{ROOT}{os.sep}", "")
        self.ending = {
            "outcome": "exited" if isinstance(error, SystemExit) else "failed",
            "message": said.removesuffix(": ")[:500],
            "trace": trace[:30],
            "asserted": isinstance(error, AssertionError | pytest.fail.Exception),
        }

    def note(self, report, call):
        if report.skipped:
            self.ending = {"outcome": "skipped"}
        elif report.failed:
            self.fail(call.excinfo.value if call and call.excinfo else AssertionError())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector):
        if isinstance(collector, pytest.Module):
            self.begin(collector.nodeid, False)
        report = (yield).get_result()
        if isinstance(collector, pytest.Module):
            self.note(report, getattr(report, "call", None))
            self.end(collector.nodeid)

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.nodeid not in self.skip]
        for item in items:
            # Drawing a failure's source is most of what a failing test costs.
            item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        self.begin(item.nodeid, True)
        if not (yield).excinfo:
            self.end(item.nodeid)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call):
        self.note((yield).get_result(), call)


def run(request):
    """With none of the team's modules loaded, so that nothing remembers an earlier run."""
    reporter, skip = Reporter(request), request["skip"]
    subject.sabotage = request["sabotage"] and tuple(request["sabotage"])

    def seed_from_the_test(generator, a=None, *rest):
        if a is None:
            reporter.generators.append(generator)
        real_seed(generator, random.random() if a is None else a, *rest)

    real_seed, random.Random.seed = random.Random.seed, seed_from_the_test
    modules, path = set(sys.modules), list(sys.path)
    hooks.players.clear()
    clock.slowest = 0
    if files := [file for file in plan["tests"] if file not in skip]:
        # Whatever stops pytest outside a file or a test lies in a conftest.py.
        options = OPTIONS + ["--noconftest"] * ("conftest.py" in skip)
        options += ["--exitfirst"] * bool(subject.sabotage)
        reporter.begin("conftest.py", False)
        if run_pytest([*options, *(f"./{file}" for file in files)], [reporter]) in (0, 1, 5):
            hooks.tell("end", id="conftest.py", outcome="passed")
    clock.test, random.Random.seed, sys.path[:] = None, real_seed, path
    clock.end_stray_threads()
    os.chdir(ROOT)
    for name in set(sys.modules) - modules:
        found = vars(sys.modules[name])
        places = [found.get("__file__") or "", *found.get("__path__", ())]
        if any(Path(place).is_relative_to(ROOT) for place in places):
            del sys.modules[name]


def run_with_coverage(request):
    import coverage

    places = {str(ROOT / place): source for place, source in plan["covered"].items()}
    meter = coverage.Coverage(data_file=None, config_file=False)
    meter.set_option("run:include", [f"{ROOT}/*"])
    meter.start()
    run(request)
    meter.stop()
    files = {}
    for place, source in places.items():
        try:
            _, statements, _, missing, _ = meter.analysis2(place)
        except coverage.CoverageException:  # It does not parse, which matters only to its users.
            continue
        lines = files.setdefault(source, {})
        lines |= {line: lines.get(line, False) or line not in missing for line in statements}
    return files


def main():
    hooks.methods, hooks.decisions = plan.get("methods", {}), plan["decisions"]
    hooks.call_ms = plan["call_ms"]
    sys.path[0] = str(Path(plan["api"]).resolve())
    if "module" in plan:
        importlib.import_module(plan["module"])
    sys.path[1:1] = [str(ROOT / folder) for folder in plan["folders"]]
    SourceFileLoader.get_code = get_code
    builtins.exit = builtins.quit = sys.exit  # Python starts without `site`.
    unittest.main = pytest.main = lambda *_, **__: 0  # A file may end by running itself.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    gc.freeze()
    clock.start()
    request = hooks.ask("ready", methods=subject_methods())
    while True:
        lines = (run_with_coverage if request["coverage"] else run)(request)
        request = hooks.ask("ready", coverage=lines or {}, slowest_ms=round(1000 * clock.slowest))


if __name__ == "__main__":
    main()
