"""Builds the sandbox image on first use, and again whenever `sandbox/` changes."""

import io
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from grader import assets
from grader.errors import GraderError
from grader.files import locked, user_cache
from grader.runtime.engine import ENGINE_ERRORS, connect, explain
from grader.runtime.volumes import ensure_volumes
from grader.seeds import digest

PUBLIC_BASE = "debian:13-slim"
PACKAGES = (
    "python3,openjdk-25-jdk-headless,"
    # For students' own tests and projects. A player sees none of these.
    "python3-pytest,python3-coverage,junit4,junit5,libjacoco-java,liblog4j1.2-java"
)
OFFLINE_BASE = f"cardgrader-base:trixie-{digest(PACKAGES)[:8]}"
_UNUSED_FILES = ("/usr/share/man/man*/*", "/usr/share/locale/*", "/usr/lib/jvm/*/jmods/*")
Notify = Callable[[str], None]


class _BuildFailed(GraderError):
    pass


def image_name() -> str:
    return f"cardgrader-sandbox:{digest(PACKAGES, assets.fingerprint(assets.SANDBOX))[:16]}"


def exists(name: str) -> bool:
    return bool(connect().images(name, quiet=True))


def ensure_image(notify: Notify, rebuild: bool = False) -> str:
    name = image_name()
    try:
        if rebuild or not exists(name):
            with locked(user_cache() / "image.lock", lambda: notify("Waiting for another build.")):
                if rebuild or not exists(name):
                    _build_on_any_base(name, notify, rebuild)
        ensure_volumes(name, rebuild)
    except ENGINE_ERRORS as error:
        raise GraderError(explain(error)) from error
    return name


def _build_on_any_base(name: str, notify: Notify, rebuild: bool) -> None:
    notify("Building the sandbox image. This happens once, and can take a few minutes.")
    if not exists(OFFLINE_BASE):
        try:
            _build(name, PUBLIC_BASE, rebuild)
            return
        except _BuildFailed as failure:
            if not (tool := shutil.which("mmdebstrap")):
                reason = str(failure).splitlines()[0][:200]
                raise GraderError(
                    f"Docker is running, but could not build on {PUBLIC_BASE} ({reason}). With no "
                    "registry in reach, install the tool that makes a base image here, then run "
                    "the command again:\n  sudo apt-get install mmdebstrap debian-archive-keyring"
                ) from failure
            notify(f"Could not build on {PUBLIC_BASE}. Making a base with mmdebstrap instead.")
            _make_offline_base(tool)
    _build(name, OFFLINE_BASE, rebuild)


def _build(name: str, base: str, rebuild: bool) -> None:
    context = io.BytesIO()
    with tarfile.open(fileobj=context, mode="w") as archive:
        for path in assets.files_in(assets.SANDBOX):
            archive.add(path, path.relative_to(assets.SANDBOX).as_posix())
    context.seek(0)
    log = ""
    for message in connect().build(
        fileobj=context,
        custom_context=True,
        tag=name,
        buildargs={"BASE": base, "PACKAGES": "" if base == OFFLINE_BASE else PACKAGES},
        labels={"cardgrader": "image"},
        nocache=rebuild,
        forcerm=True,
        rm=True,
        decode=True,
    ):
        log = (log + message.get("stream", ""))[-1500:]
        if "error" in message:
            raise _BuildFailed(f"{message['error']}\nThe sandbox image did not build.\n{log}")


def _make_offline_base(tool: str) -> None:
    with tempfile.TemporaryDirectory(prefix="cardgrader-") as scratch:
        root = Path(scratch, "root.tar")
        options = ["--variant=apt", f"--include={PACKAGES}"]
        options += [f"--dpkgopt=path-exclude={pattern}" for pattern in _UNUSED_FILES]
        command = [tool, *options, "trixie", str(root)]
        mirror = os.environ.get("GRADER_DEBIAN_MIRROR") or debian_mirror(Path("/etc/apt"))
        done = subprocess.run(
            [*command, *([mirror] if mirror else [])],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode:
            raise GraderError(
                f"mmdebstrap could not make a base image:\n{done.stderr[-1000:]}\nInstall "
                "debian-archive-keyring, or set GRADER_DEBIAN_MIRROR to a mirror within reach."
            )
        repository, tag = OFFLINE_BASE.split(":")
        outcome = connect().import_image_from_file(str(root), repository=repository, tag=tag)
        if not exists(OFFLINE_BASE):
            raise GraderError(explain(Exception(outcome)))


def debian_mirror(apt: Path) -> str | None:
    """The machine's own Debian mirror. Without one, mmdebstrap uses its default."""
    for path in [apt / "sources.list", *sorted(apt.glob("sources.list.d/*"))]:
        if path.suffix not in (".list", ".sources") or not path.is_file():
            continue
        text = re.sub(r"#.*", "", path.read_text(errors="replace"))
        found: list[str] = re.findall(r"\b(?:https?|ftp)://\S+", text)
        for address in found:
            if re.search(r"/debian/?$", address) and re.search(r"\bmain\b", text):
                return address
    return None
