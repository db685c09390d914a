"""Divides a folder or download among the people who handed it in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.errors import InputError
from grader.games.base import Interface
from grader.intake.assembly import Code, assemble, loose_players
from grader.intake.choosing import plausible, team_part
from grader.intake.lms import inside, read_download
from grader.intake.plans import plan_rank
from grader.intake.sources import COURSE_COPY, has_suffix, language_of, without_copy_marks, words
from grader.intake.tree import MB, Node, Refused
from grader.intake.unpack import MAX_FILES, MAX_SOURCE_BYTES, Contents, clutter, is_project, unpack
from grader.intake.uploads import Attempt, Upload

MAX_WRAPPERS = 4
MAX_LOOSE_BYTES = 32 * MB

_PROJECT_PARTS = re.compile(
    r"src|main|players?|tests?|libs?|docs?|bin|build|out|target|"
    r"res|resources|images|old|backup|practice|gradle",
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
    divider.divide(nodes, title, "")
    return divider.layout


def loose_attempt(lead: Node, beside: Sequence[Node], interface: Interface) -> Attempt:
    """One student's source file, with what it may need from its folder."""
    loose = _LooseFiles([lead, *beside], interface)
    attempt = loose.attempt(lead, loose.plans_of(lead) or loose.unclaimed_plans())
    imported = {
        word
        for source in loose.code.sources
        if source.path in {node.name for node in attempt.nodes}
        for line in re.findall(r"^[ \t]*(?:import|from) .*", source.text, re.MULTILINE)
        for word in re.findall(r"\w+", line)
    } - {interface.python_module, *interface.java_package.split(".")}
    attempt.nodes += [node for node in beside if node.is_folder and node.name in imported]
    return attempt


class _LooseFiles:
    """Source files and documents that share a folder, and perhaps not an author."""

    def __init__(self, nodes: Sequence[Node], interface: Interface) -> None:
        self.interface = interface
        files = [node for node in nodes if not node.is_container and not clutter(node)]
        self.sources = [node for node in files if language_of(node.name)]
        self.plans = [node for node in files if plan_rank(node.name)]
        size = sum(node.size for node in self.sources if node.size <= MAX_SOURCE_BYTES)
        if len(self.sources) > MAX_FILES or size > MAX_LOOSE_BYTES:
            raise InputError(
                f"The loose source files in one folder are over the limit of {MAX_FILES:,} files "
                f"or {MAX_LOOSE_BYTES // MB} MB. Give each team's files a folder of their own."
            )
        # Read one by one, so that one team's oversized file is no concern of the others.
        contents = Contents()
        refused = set()
        for node in self.sources:
            alone = unpack([node])
            refused |= set(alone.refused)
            contents.files |= alone.files
        self.code = Code(contents, interface)
        players = {player.source.path for player in loose_players(self.code, interface)}
        players |= {
            node.name
            for node in self.sources
            if has_suffix(without_copy_marks(node.stem), interface.class_suffix)
            and (node.name in refused or not contents.files[node.name].strip())
        }
        self.leads = [node for node in self.sources if node.name in players]
        self._readable = [node for node in self.sources if node.name not in refused]

    def team_of(self, lead: Node) -> list[str]:
        return words(team_part(without_copy_marks(lead.stem), self.interface))

    def plans_of(self, lead: Node) -> list[Node]:
        team = " ".join(self.team_of(lead))
        return [plan for plan in self.plans if f" {team} " in f" {' '.join(words(plan.name))} "]

    def unclaimed_plans(self) -> list[Node]:
        claimed = [plan for lead in self.leads for plan in self.plans_of(lead)]
        return [plan for plan in self.plans if plan not in claimed]

    def attempt(self, lead: Node, plans: Sequence[Node]) -> Attempt:
        needed = self.code.needed_by(lead.name)
        beside = [node for node in self._readable if node.name in needed and node is not lead]
        return Attempt(lead.name, lead.stem, [lead, *beside, *plans], lead=lead.name)


class _Divider:
    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.layout = Layout()

    def divide(self, everything: Sequence[Node], title: str, prefix: str) -> None:
        nodes = [node for node in everything if not clutter(node)]
        download = read_download(nodes)
        rest = download.rest
        if download.uploads:
            self._add(download.uploads)
        else:
            rest = self._take_downloads(rest, prefix)
        if not self.layout.uploads:
            wrapped = self._wrapped_class(rest) if prefix.count("/") < MAX_WRAPPERS else None
            if wrapped:
                self._leave([node for node in everything if node is not wrapped], prefix)
                self.divide(wrapped.children(), wrapped.stem, f"{prefix}{wrapped.name}/")
                return
            if self._is_one_team(everything, title):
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
                    attempt.label += f" (copy {len(earlier.attempts) + 1})" if twin else ""
                    earlier.attempts.append(attempt)
            else:
                known[upload.key] = upload
                self.layout.uploads.append(upload)

    def _leave(self, nodes: Sequence[Node], prefix: str) -> None:
        for node in nodes:
            reason = f"It {node.refusal}" if node.refusal else "It belongs to no team."
            self.layout.unused[prefix + node.name] = clutter(node) or reason

    def _take_downloads(self, nodes: Sequence[Node], prefix: str) -> list[Node]:
        """Add the LMS downloads among `nodes`, and return the other nodes."""
        containers = [node for node in nodes if node.is_container]
        owners = {node: len(read_download(_contents(node)).uploads) for node in containers}
        # Among teams' own folders, one person's LMS-named files are just that team's files.
        fewest = 1 if all(owners.values()) else 2
        taken = [node for node in containers if owners[node] >= fewest]
        for node in taken:
            download = read_download(_contents(node))
            self._add(download.uploads)
            self._add_plain(download.rest, f"{prefix}{node.name}/")
        return [node for node in nodes if node not in taken]

    def _wrapped_class(self, nodes: Sequence[Node]) -> Node | None:
        """The only folder or archive here, if it holds a whole class."""
        containers = [node for node in nodes if node.is_container]
        if len(containers) != 1 or is_project(nodes) or any(language_of(n.name) for n in nodes):
            return None
        within = _contents(containers[0])
        teams = [] if is_project(within) else self._team_folders(within, most=3)
        names = {name for _, players in teams for name in players}
        return containers[0] if len(teams) > 2 or len(names) >= len(teams) == 2 else None

    def _team_folders(self, nodes: Sequence[Node], most: int) -> list[tuple[Node, set[str]]]:
        """The first few containers that could each be a team's, with their players' names."""
        found = []
        for node in nodes:
            if node.is_container and not self._is_project_part(node):
                contents = unpack([node])
                candidates = Code(contents, self.interface).candidates
                names = {c.name for c in plausible(candidates, self.interface)}
                if names or contents.refused:
                    found.append((node, names))
            if len(found) == most:
                break
        return found

    def _is_project_part(self, node: Node) -> bool:
        packages = (*self.interface.java_package.split("."), self.interface.python_module)
        return node.is_folder and (
            node.name in packages or bool(_PROJECT_PARTS.fullmatch(node.name))
        )

    def _is_one_team(self, everything: Sequence[Node], title: str) -> bool:
        nodes = [node for node in everything if not clutter(node)]
        teams = self._team_folders(nodes, most=2)
        if len(teams) > 1:
            return False
        loose = _LooseFiles(nodes, self.interface)
        containers = [node for node in nodes if node.is_container]
        parts = [node for node in containers if self._is_project_part(node)]
        has_plan = bool(loose.unclaimed_plans())
        if len(loose.leads) + len(teams) > 1:
            named = any(loose.team_of(lead) == words(title) for lead in loose.leads)
            if teams or not (
                has_plan or named or is_project(everything) or len(self.interface.roles) > 1
            ):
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

    def _has_rivals(self, loose: _LooseFiles) -> bool:
        """Whether there are too many players here for one team and its practice opponents."""
        return len(loose.leads) > len(self.interface.roles) + 3

    def _uses_all(self, lead: Node, folders: Sequence[Node], everything: Sequence[Node]) -> bool:
        """Whether these hold a loose player's helpers, rather than other teams' work."""
        if not folders:
            return True
        attempt = Attempt(lead.name, lead.stem, list(everything), lead=lead.name)
        used = {path.split("/")[0] for path in assemble(attempt, self.interface).used}
        return all(folder.name in used for folder in folders)

    def _add_plain(self, nodes: Sequence[Node], prefix: str) -> None:
        loose = _LooseFiles(nodes, self.interface)
        attempts = [loose.attempt(lead, loose.plans_of(lead)) for lead in loose.leads]
        taken = {node for attempt in attempts for node in attempt.nodes}
        for node in nodes:
            # A link in place of a team's folder or zip is that team's problem.
            is_team = node.refusal and "/" not in node.name and not _is_document(node)
            if node.is_container or (is_team and node not in taken):
                attempts.append(Attempt(node.name, node.stem, inside(node)))
                taken.add(node)
        for attempt in attempts:
            key, attempt.label = attempt.label, prefix + attempt.label
            self._add([Upload(key, [attempt])])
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
            nodes = [node for node in nodes[0].children() if not clutter(node)]
        except Refused:
            return []
        if len(nodes) != 1 or not nodes[0].is_container or read_download(nodes).uploads:
            break
    return nodes
