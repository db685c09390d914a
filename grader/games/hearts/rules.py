"""The rule options of Hearts. The defaults are the course's."""

from grader.yamlfile import Settings


class HeartsRules(Settings):
    points_on_first_trick: bool = True
    """Otherwise a heart or the queen of spades may go on it only from a hand with nothing else."""
    queen_breaks_hearts: bool = False
