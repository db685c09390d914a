"""The rubric's `deadline` section."""

from grader.yamlfile import Settings


class Deadline(Settings):
    due: str
    zone: str
