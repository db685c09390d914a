"""A stored run as pages, terminal text and gradebooks."""
