"""What a team is marked on: fuzzing, style, the testing plan and similarity."""
