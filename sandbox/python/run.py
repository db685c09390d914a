"""Starts the Python runner for the game named on the command line."""

import os
import sys

from cardgrader_runner.serve import serve

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "games", sys.argv[1]))
del sys.argv[1:]
serve()
