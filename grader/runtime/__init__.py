"""Running students' code: sandboxes, the player connection and batched play."""
