"""The rubric's `style` section."""

from pathlib import Path

from grader.yamlfile import Settings


class StyleSettings(Settings):
    checkstyle: Path | None = None
