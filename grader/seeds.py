"""One-way hashes: seeds derived from the run's seed, and keys for stored work."""

import hashlib
import json


def digest(*parts: object) -> str:
    """A stable hex hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def derive(*parts: object) -> int:
    """A 63-bit seed that reveals nothing about its parts."""
    return int(digest(*parts)[:16], 16) >> 1
