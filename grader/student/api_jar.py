"""The jars that students get: libraries, and the course's classes with Javadoc but no source."""

import io
import subprocess
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from grader.errors import GraderError
from grader.files import user_cache, write_atomically
from grader.games.base import Game
from grader.rubric import Rubric
from grader.runtime.jdk import OLDEST, find_jdk
from grader.runtime.libraries import merge_jars, merged_jar
from grader.seeds import digest

JUNIT = "lib/junit.jar"
_ADAPTER_PACKAGE = "cardgrader"
_FIRST_WITH_FONTS = 23  # Its Javadoc comes with megabytes of them.
# The oldest release, so that a kit made with a new JDK works for a teammate with an old one.
_OPTIONS = ["--release", str(OLDEST), "-encoding", "UTF-8"]
_QUICK_START = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
_JAVADOC = ["-quiet", "-public", "-Xdoclint:none", "-notimestamp", "-noindex", "-nohelp", "-notree"]


def kit_jars(rubric: Rubric) -> dict[str, bytes]:
    """By path in a kit."""
    game = rubric.make_game()
    jar = api_jar(game)
    if rubric.weighs("project"):  # A log is marked, so the stand-ins for Log4J will not do.
        jar = merge_jars([merged_jar("log4j").read_bytes(), jar])
    return {f"lib/{game.name}.jar": jar} | library_jar("junit", "lib", rubric)


def library_jar(name: str, folder: str, rubric: Rubric) -> dict[str, bytes]:
    """By its path in `folder`. One that this machine lacks is left out, unless marks need it."""
    try:
        return {f"{folder}/{name}.jar": merged_jar(name).read_bytes()}
    except GraderError:
        if rubric.weighs("tests") or rubric.weighs("project"):
            raise
        return {}


def api_jar(game: Game) -> bytes:
    """Raises GraderError, saying how to get one, if there is no JDK."""
    sources = {
        path: text
        for path, text in game.api("java").items()
        if path.endswith(".java") and not path.startswith(f"{_ADAPTER_PACKAGE}/")
    }
    cached = user_cache() / "kits" / f"{find_jdk().version}-{digest(game.title, sources)}.jar"
    with suppress(OSError):
        return cached.read_bytes()
    data = _build(sources, f"{game.title} API")
    with suppress(GraderError):
        write_atomically(cached, data)
    return data


def _build(sources: dict[str, str], title: str) -> bytes:
    jar = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as threads:
        folder, root = Path(scratch, "src"), Path(scratch, "jar")
        root.mkdir()
        for name, text in sources.items():
            write_atomically(folder / name, text)
        documented = [*_JAVADOC, "-doctitle", title, "-d", str(root / "doc"), *sources]
        if find_jdk().version >= _FIRST_WITH_FONTS:
            documented.insert(0, "--no-fonts")
        for job in [
            threads.submit(_run, "javac", ["-proc:none", "-d", str(root), *sources], folder),
            threads.submit(_run, "javadoc", documented, folder),
        ]:
            job.result()
        with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\r\n\r\n")
            # Editors find packages by their folders' entries, so those go in too.
            for path in sorted(root.rglob("*")):
                if path.exists():  # Debian's javadoc leaves links to licenses that may be absent.
                    archive.write(path, path.relative_to(root).as_posix())
    return jar.getvalue()


def _run(program: str, arguments: list[str], folder: Path) -> None:
    jdk = find_jdk()
    command = [jdk.program(program), *_QUICK_START, *_OPTIONS, *arguments]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        complaint = done.stderr[:1000] if done.returncode else None
    except OSError as error:
        complaint = str(error)
    if complaint is not None:
        raise GraderError(
            f"`{program}` from the JDK in {jdk.home} could not build the starter jar. "
            f"Install a full JDK and set JAVA_HOME to it.\n{complaint}"
        )
