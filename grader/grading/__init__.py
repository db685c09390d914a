"""From submissions to a stored run."""
