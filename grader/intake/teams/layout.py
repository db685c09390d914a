"""Divides a folder or download among the people who handed it in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from posixpath import basename

from grader.games.base import Interface
from grader.intake.archives.tree import Node, Refused, inside
from grader.intake.archives.unpack import clutter, is_project, unpack, without_clutter
from grader.intake.lms.classroom import Classroom
from grader.intake.lms.downloads import read_download
from grader.intake.players.assembly import assemble
from grader.intake.players.choosing import plausible
from grader.intake.players.code import Code
from grader.intake.teams.loose import LooseFiles
from grader.intake.teams.sharing import lend
from grader.intake.teams.versions import as_uploads
from grader.intake.uploads import Attempt, Upload
from grader.languages import language_of
from grader.languages.sources import COURSE_COPY, words

MAX_WRAPPERS = 4

_PROJECT_PARTS = re.compile(
    r"src|main|players?|tests?|libs?|docs?|bin|build|out|target|"
    r"res|resources|images|old|backup|practice|gradle|framework",
    re.IGNORECASE,
)


@dataclass
class Layout:
    uploads: list[Upload] = field(default_factory=list)
    unused: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def divide(nodes: Sequence[Node], title: str, interface: Interface) -> Layout:
    """`nodes` are the top of a class's folder, or of one team's, which is called `title`."""
    divider = _Divider(interface)
    # GitHub Classroom's download is known by the name of its folder.
    whole = Node(title, listing=lambda: list(nodes))
    divider.divide([whole] if Classroom().read_download([whole]).uploads else nodes, title, "")
    return divider.layout


class _Divider:
    """Tries each reading in turn: LMS downloads, a wrapped class, one team, a plain class."""

    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.layout = Layout()

    def divide(self, everything: Sequence[Node], title: str, prefix: str) -> None:
        """`prefix` is the path of the wrappers opened so far."""
        rest = self._take_downloads(without_clutter(everything), prefix)
        if not self.layout.uploads:
            wrapped = self._wrapped_class(rest) if prefix.count("/") < MAX_WRAPPERS else None
            if wrapped:
                self._leave([node for node in everything if node is not wrapped], prefix)
                self.divide(wrapped.children(), wrapped.stem, f"{prefix}{wrapped.name}/")
                return
            if opened := self._class_in_packages(rest, title):
                rest = opened
            elif self._is_one_team(everything, title):
                attempt = Attempt(prefix.rstrip("/") or title, title, list(everything))
                self._add([Upload(title, [attempt])])
                return
        self._leave([node for node in everything if clutter(node)], prefix)
        self._add_plain(rest, prefix)

    def _add(self, uploads: Sequence[Upload]) -> None:
        """A second download adds its new attempts to those of the first."""
        known = {upload.key: upload for upload in self.layout.uploads}
        for upload in uploads:
            if earlier := known.get(upload.key):
                labels = {attempt.label: attempt for attempt in earlier.attempts}
                for attempt in upload.attempts:
                    twin = labels.get(attempt.label)
                    if twin and unpack(twin.nodes).digest == unpack(attempt.nodes).digest:
                        continue
                    if twin:
                        attempt.label += f" (copy {len(earlier.attempts) + 1})"
                    earlier.attempts.append(attempt)
            else:
                known[upload.key] = upload
                self.layout.uploads.append(upload)

    def _leave(self, nodes: Sequence[Node], prefix: str) -> None:
        for node in nodes:
            reason = f"It {node.refusal}" if node.refusal else "It belongs to no team."
            self.layout.unused[prefix + node.name] = clutter(node) or reason

    def _take_downloads(self, nodes: Sequence[Node], prefix: str, depth: int = 0) -> list[Node]:
        """Add the LMS downloads that `nodes` are or hold, and return the other nodes."""
        here = read_download(nodes)
        self._add(here.uploads)
        self.layout.unused |= here.unused
        containers = [node for node in here.rest if node.is_container and depth < MAX_WRAPPERS]
        within = {node: read_download(_contents(node)) for node in containers}
        sizes = [len(download.uploads) for download in within.values()]
        has_download = bool(here.uploads) or max(sizes, default=0) > 1
        # Among teams' own folders, one person's LMS-named files are just that team's files.
        # Beside a download, and with nothing else among them, they are late work.
        taken = [
            node
            for node, found in within.items()
            if (all(sizes) and not here.uploads)
            or len(found.uploads) > 1
            or (has_download and found.uploads and not found.rest)
        ]
        for node in taken:
            path = f"{prefix}{node.name}/"
            self._add_plain(self._take_downloads(_contents(node), path, depth + 1), path)
        return [node for node in here.rest if node not in taken]

    def _wrapped_class(self, nodes: Sequence[Node]) -> Node | None:
        """The only folder or archive here, if it holds a whole class."""
        containers = [node for node in nodes if node.is_container]
        if len(containers) != 1 or is_project(nodes) or any(language_of(n.name) for n in nodes):
            return None
        (wrapper,) = containers
        within = _contents(wrapper)
        if self.interface.players_share_code and not self._is_project_part(wrapper):
            loose = LooseFiles(self._open_packages(within), self.interface)
            if len(loose.teams) > 1 and not self._is_named_after_a_player(loose, wrapper.stem):
                return wrapper
        teams = [] if is_project(within) else self._team_folders(within, most=3)
        names = {name for players in teams for name in players}
        # Two folders with one player's name between them are two versions of one team's work.
        return wrapper if len(teams) > 2 or (len(teams) == 2 and len(names) >= 2) else None

    def _class_in_packages(self, nodes: Sequence[Node], title: str) -> list[Node] | None:
        """The nodes with their source folders opened, if those hold a class's players."""
        opened = self._open_packages(nodes)
        if opened == list(nodes) or len(self.interface.roles) > 1:
            return None
        loose = LooseFiles(opened, self.interface)
        if not self.interface.players_share_code:
            return opened if self._has_rivals(loose) and not loose.unclaimed_plans() else None
        several = len(loose.teams) + len(self._team_folders(opened, most=2)) > 1
        return opened if several and not self._is_named_after_a_player(loose, title) else None

    def _open_packages(self, nodes: Sequence[Node]) -> list[Node]:
        """The nodes, with each folder such as `src` or `uno` replaced by what it holds."""
        names = ("src", "main", "players", *self.interface.java_package.split("."))
        opened = []
        for node in nodes:
            is_package = basename(node.name) in names or node.name.endswith("main/java")
            if node.is_folder and is_package and node.name.count("/") <= MAX_WRAPPERS:
                within = without_clutter(inside(node))
                opened += self._open_packages(
                    [replace(child, name=f"{node.name}/{child.name}") for child in within]
                )
            else:
                opened.append(node)
        return opened

    def _is_named_after_a_player(self, loose: LooseFiles, title: str) -> bool:
        return tuple(words(title)) in loose.teams and not self._has_rivals(loose)

    def _team_folders(self, nodes: Sequence[Node], most: int) -> list[set[str]]:
        """The players' names in each of the first few containers that could be a team's."""
        found = []
        for node in nodes:
            if node.is_container and not self._is_project_part(node):
                contents = unpack([node])
                candidates = Code(contents, self.interface).candidates
                names = {c.name for c in plausible(candidates, self.interface)}
                if names or contents.refused:
                    found.append(names)
            if len(found) == most:
                break
        return found

    def _is_project_part(self, node: Node) -> bool:
        packages = (*self.interface.java_package.split("."), self.interface.python_module)
        name = basename(node.name)
        return node.is_folder and (name in packages or bool(_PROJECT_PARTS.fullmatch(name)))

    def _holds_no_work(self, folder: Node) -> bool:
        contents = unpack([folder])
        code = Code(contents, self.interface)
        shares = self.interface.players_share_code
        players = code.loose_players() if shares else code.candidates
        return not (contents.refused or players)

    def _is_one_team(self, everything: Sequence[Node], title: str) -> bool:
        """Whether this is one team's project, rather than a class's folder."""
        nodes = without_clutter(everything)
        teams = self._team_folders(nodes, most=2)
        if len(teams) > 1:
            return False
        loose = LooseFiles(nodes, self.interface)
        containers = [node for node in nodes if node.is_container]
        parts = [node for node in containers if self._is_project_part(node)]
        has_plan = bool(loose.unclaimed_plans())
        if len(loose.leads) + len(teams) > 1:
            # Several players: a class, unless they are one team's player and its opponents.
            signs = [has_plan, is_project(everything), len(self.interface.roles) > 1]
            is_own = (any(signs) or loose.has_one_head()) and not self.interface.players_share_code
            if teams or not (is_own or self._is_named_after_a_player(loose, title)):
                return False
            whole = assemble(Attempt(title, title, list(everything)), self.interface)
            return whole.submission.program is not None and not self._has_rivals(loose)
        if teams:
            # Either a class in which one team has a player, or a project in a folder of its own.
            return has_plan and len(containers) - len(parts) == 1
        if is_project(everything):
            return True
        if loose.leads:
            others = [node for node in containers if node not in parts]
            return has_plan or self._uses_all(loose.leads[0], others, everything)
        return len(parts) == len(containers) and bool(parts or loose.sources or has_plan)

    def _has_rivals(self, loose: LooseFiles) -> bool:
        """Whether there are too many players here for one team and its practice opponents."""
        return len(loose.teams) > len(self.interface.roles) + 3

    def _uses_all(self, lead: Node, folders: Sequence[Node], everything: Sequence[Node]) -> bool:
        """Whether these hold a loose player's helpers, rather than other teams' work."""
        if not folders:
            return True
        attempt = Attempt(lead.name, lead.stem, list(everything), lead=lead.name)
        used = {path.split("/")[0] for path in assemble(attempt, self.interface).used}
        return all(folder.name in used for folder in folders)

    def _add_plain(self, nodes: Sequence[Node], prefix: str) -> None:
        """Make a team of each loose player, folder and archive."""
        loose = LooseFiles(nodes, self.interface)
        attempts = [loose.attempt(lead, loose.plans_of(lead)) for lead in loose.leads]
        taken = {node for attempt in attempts for node in attempt.nodes}
        folders = {}
        for node in nodes:
            # A link in place of a team's folder or zip is that team's problem.
            is_team = node.refusal and "/" not in node.name and not _is_document(node)
            if node.is_container or (is_team and node not in taken):
                folders[node] = Attempt(node.name, basename(node.stem), inside(node))
        lent = set()
        if self.interface.players_share_code:
            lent = lend([*attempts, *folders.values()], nodes, self.interface)
        taken |= lent
        for node, attempt in folders.items():
            # The framework or a library may lie beside the teams' folders.
            is_common = node in lent or self._is_project_part(node) or "/" in node.name
            if not (is_common and self._holds_no_work(node)):
                attempts.append(attempt)
                taken.add(node)
        uploads = as_uploads(attempts, self.interface)
        for attempt in attempts:
            attempt.label = prefix + attempt.label
        self._add(uploads)
        left = [node for node in nodes if node not in taken]
        self._leave(left, prefix)
        for source in loose.code.course_copies:
            self.layout.unused[prefix + source.path] = COURSE_COPY
        for node in left:
            if node.refusal:
                self.layout.warnings.append(f"{prefix}{node.name} {node.refusal}")
            elif node in loose.plans:
                self.layout.warnings.append(
                    f"{prefix}{node.name} looks like a testing plan, but names no team. "
                    "Put the team's name in its name, or give each team a folder."
                )


def _is_document(node: Node) -> bool:
    return bool(re.search(r"\.(txt|md|pdf|docx?|csv|ya?ml|json|html)$", node.name, re.IGNORECASE))


def _contents(container: Node) -> list[Node]:
    """What a container holds, less clutter and any folders or archives that only wrap it."""
    nodes = [container]
    for _ in range(MAX_WRAPPERS):
        try:
            nodes = without_clutter(nodes[0].children())
        except Refused:
            return []
        if len(nodes) != 1 or not nodes[0].is_container or read_download(nodes).uploads:
            break
    return nodes
