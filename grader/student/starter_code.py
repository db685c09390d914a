"""The source code in a starter kit, which similarity must ignore."""

from grader import assets
from grader.student.kit import KITS
from grader.submission import Language


def kit_sources(language: Language, game: str) -> dict[str, str]:
    suffix = ".java.jinja" if language == "java" else ".py.jinja"
    return {
        path.stem: path.read_text(encoding="utf-8").replace("{{ name }}", "Team")
        for path in assets.files_in(KITS / game / language)
        if path.name.endswith(suffix)
    }
