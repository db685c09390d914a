"""Uno under the course's rules, and its house variants."""
