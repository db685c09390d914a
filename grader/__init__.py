"""An autograder for courses in which students write a card-game player."""

__version__ = "0.1.0"
