"""Runs Python players for the host. `grader/runtime/protocol.py` describes the messages."""
