"""Read-only copies of the image's programs, for an engine that serves images through FUSE.

There each container would read Java or Python afresh, and keep its own copy in memory. A volume is
an ordinary folder, so all containers share one.
"""

from contextlib import suppress

from docker.errors import NotFound
from docker.types import Mount

from grader.files import locked, user_cache
from grader.runtime.engine import connect, describe_engine

_COPIED = ("usr", "opt")
_MARK = "srv"
"""An empty folder. Its volume is made last, so it shows that the others are whole."""
_LABELS = {"cardgrader": "image"}


def mounts(image: str) -> list[Mount]:
    """Only `ensure_volumes` fills them, so no container can start on half a copy."""
    names = _names(image).items() if describe_engine().serves_by_fuse else ()
    return [Mount(f"/{folder}", name, read_only=True, no_copy=True) for folder, name in names]


def ensure_volumes(image: str, rebuild: bool = False) -> None:
    if not describe_engine().serves_by_fuse or (_are_whole(image) and not rebuild):
        return
    api, names = connect(), _names(image)
    with locked(user_cache() / "image.lock"):
        if _are_whole(image) and not rebuild:
            return
        for folder in (_MARK, *_COPIED):
            with suppress(NotFound):
                api.remove_volume(names[folder])
        for folder in _COPIED:
            api.create_volume(names[folder], labels=_LABELS)
        # The engine fills an empty volume from the image as it creates a container.
        config = api.create_host_config(mounts=[Mount(f"/{f}", names[f]) for f in _COPIED])
        api.remove_container(api.create_container(image, ["true"], host_config=config))
        api.create_volume(names[_MARK], labels=_LABELS)


def _are_whole(image: str) -> bool:
    ours = connect().volumes({"label": "cardgrader"})["Volumes"] or ()
    return {volume["Name"] for volume in ours}.issuperset(_names(image).values())


def _names(image: str) -> dict[str, str]:
    return {folder: f"{image.replace(':', '-')}-{folder}" for folder in (*_COPIED, _MARK)}
