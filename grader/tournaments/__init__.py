"""Schedules, standings and intervals."""
