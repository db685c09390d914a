"""Builds one jar for each game: the runner, the game's adapter and the students' API.

The image runs this with `--all`. The local sandbox runs it for one game with the user's JDK.
"""

import argparse
import subprocess
import tempfile
import zipfile
from pathlib import Path

JAVA = Path(__file__).resolve().parent / "java"


def build(game: str, folder: Path, javac: str) -> None:
    sources = [*(JAVA / "runner").rglob("*.java"), *(JAVA / "games" / game).rglob("*.java")]
    options = ["-encoding", "UTF-8", "-proc:none", "-XDstringConcat=inline"]
    quick_start = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        classes, draft = Path(scratch, "classes"), Path(scratch, "draft.jar")
        subprocess.run([javac, *quick_start, *options, "-d", classes, *sources], check=True)
        with zipfile.ZipFile(draft, "w") as jar:
            for path in sorted(classes.rglob("*.class")):
                jar.write(path, path.relative_to(classes).as_posix())
        draft.replace(folder / f"{game}.jar")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--all", action="store_true")
    which.add_argument("--game")
    parser.add_argument("--javac", default="javac")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    games = [path.name for path in (JAVA / "games").iterdir()] if options.all else [options.game]
    for game in games:
        build(game, options.folder, options.javac)


if __name__ == "__main__":
    main()
