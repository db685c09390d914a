"""One attempt's files, read into memory within fixed limits."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from grader.intake.archives.tree import MB, Node, Refused, too_large
from grader.languages import is_plain_source, language_of
from grader.seeds import digest

MAX_FILES = 5_000
MAX_BYTES = 100 * MB
MAX_SOURCE_BYTES = 1 * MB
MAX_CODE_BYTES = 4 * MB
MAX_ARCHIVES = 30
MAX_ARCHIVE_DEPTH = 5
MAX_FOLDER_DEPTH = 40

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_TOOL_FOLDERS = {"__pycache__", "node_modules", "site-packages", "nbproject"}
_BUILD_FOLDERS = {"bin", "build", "classes", "dist", "out", "target"}
_ENVIRONMENT = "A Python environment."
_ENVIRONMENT_PARTS = {"bin", "include", "lib", "lib64", "scripts", "share"}
_PROJECT_FILE = re.compile(
    r"src|\.classpath|\.project|pom\.xml|build\.(xml|gradle(\.kts)?)|.*\.iml|pyproject\.toml",
    re.IGNORECASE,
)


@dataclass
class Contents:
    files: dict[str, bytes] = field(default_factory=dict)
    """By path. An archive is a folder in the paths of its files."""
    skipped: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    """Path to the rest of a sentence about it."""
    whole: dict[str, Node] = field(default_factory=dict)
    """The archives and hidden files, any of which a player may open as its data."""

    @property
    def digest(self) -> str:
        """The same however the files are named or packed."""
        hashes = sorted(hashlib.sha256(data).hexdigest() for data in self.files.values())
        return digest(hashes, sorted(self.refused))


def is_project(nodes: Sequence[Node]) -> bool:
    return any(_PROJECT_FILE.fullmatch(node.name) for node in nodes)


def clutter(node: Node) -> str | None:
    """Why this is nobody's work, wherever it lies."""
    name = node.name.lower()
    # A name with a slash is a refused path, which must be reported, or a folder already sifted.
    if "/" in name:
        return None
    if name in _SYSTEM_FILES or name.startswith(("._", "~$", ".ds_store")):
        return "Left by the operating system or an editor."
    if (name.startswith(".") and not node.is_archive) or name in _TOOL_FOLDERS:
        return "Belongs to an editor or a tool."
    if node.is_folder:
        with suppress(Refused):
            names = {child.name for child in node.children()}
            if "src" in names or any(map(language_of, names)):
                return None
            if names & {"pyvenv.cfg", "conda-meta"}:
                return _ENVIRONMENT
            if names >= {"results.json", "index.html", "teams"}:
                return "Reports that the grader wrote."
    return None


def without_clutter(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if not clutter(node)]


def unpack(nodes: Sequence[Node], *, thorough: bool = False) -> Contents:
    """Read `nodes`. `thorough` also looks in build output, jars and unnamed zips."""
    reader = _Reader(thorough)
    try:
        reader.read_all(nodes, "", 0)
    except _OverLimit as limit:
        return Contents(refused={limit.args[0]: limit.args[1]})
    return reader.contents


class _OverLimit(Exception):
    """Ends the reading of the whole attempt. Its arguments are a path and the reason."""


class _Reader:
    def __init__(self, thorough: bool) -> None:
        self.thorough = thorough
        self.contents = Contents()
        self.files_left = MAX_FILES
        self.archives_left = MAX_ARCHIVES
        self.bytes_left = MAX_BYTES
        self.code_left = MAX_CODE_BYTES

    def read_all(self, nodes: Sequence[Node], folder: str, archives: int) -> None:
        """`folder` is the path so far, and `archives` the number of archives in it."""
        in_project = is_project(nodes)
        in_environment = any(node.name == "pyvenv.cfg" for node in nodes)
        for node in nodes:
            path = folder + node.name
            if node.is_archive or (node.stream and node.name.startswith(".")):
                self.contents.whole[path] = node
            if in_environment and node.name.lower() in _ENVIRONMENT_PARTS:
                self.contents.skipped[f"{path}/"] = _ENVIRONMENT
            elif reason := self._reason_to_skip(node, in_project):
                self.contents.skipped[f"{path}/" if node.is_folder else path] = reason
            else:
                try:
                    self._read(node, path, archives)
                except Refused as refusal:
                    self.contents.refused[path] = str(refusal)

    def _reason_to_skip(self, node: Node, in_project: bool) -> str | None:
        name = node.name.lower()
        if "/" in name:
            return None
        if name.endswith((".class", ".pyc")) and not node.is_folder:
            return "Compiled code. The grader compiles the source itself."
        if not self.thorough:
            if name.endswith(".jar") and not node.is_folder:
                return "A library. Players run with the course's libraries only."
            if in_project and node.is_folder and name in _BUILD_FOLDERS:
                return "Build output."
        return clutter(node)

    def _read(self, node: Node, path: str, archives: int) -> None:
        is_archive = node.is_archive or (self.thorough and _is_disguised_zip(node))
        self.files_left -= 1
        self.archives_left -= is_archive
        if min(self.files_left, self.archives_left) < 0:
            raise _OverLimit(
                path,
                f"takes the submission over the limit of {MAX_FILES:,} files and folders or "
                f"{MAX_ARCHIVES} archives. Leave out what is not needed.",
            )
        if archives + is_archive > MAX_ARCHIVE_DEPTH or path.count("/") > MAX_FOLDER_DEPTH:
            raise _OverLimit(
                path,
                f"is nested past the limit of {MAX_ARCHIVE_DEPTH} archives or "
                f"{MAX_FOLDER_DEPTH} folders. Put the files in one plain zip.",
            )
        # The outermost archive has a limit of its own, since it may be mostly clutter.
        if archives or not is_archive:
            self.bytes_left -= node.size
            if self.bytes_left < 0:
                raise _OverLimit(path, _over("the submission", MAX_BYTES))
        if node.is_folder or is_archive:
            self.read_all(node.children(), f"{path}/", archives + is_archive)
            return
        if is_plain_source(node.name):
            if node.size > MAX_SOURCE_BYTES:
                raise too_large(MAX_SOURCE_BYTES)
            self.code_left -= node.size
            if self.code_left < 0:
                raise _OverLimit(path, _over("its source code", MAX_CODE_BYTES))
        while path in self.contents.files:  # a zip may hold one name twice
            folder, slash, name = path.rpartition("/")
            path = f"{folder}{slash}again-{len(self.contents.files)}/{name}"
        self.contents.files[path] = node.read()


def _over(what: str, limit: int) -> str:
    return f"takes {what} over the size limit of {limit // MB} MB. Leave out what is not needed."


def _is_disguised_zip(node: Node) -> bool:
    name = node.name.lower()
    named_like_one = name.endswith(".jar") or "." not in name
    return bool(node.stream) and named_like_one and node.read(4) == b"PK\x03\x04"
