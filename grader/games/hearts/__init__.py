"""Hearts: the engine, the three reference robots, and the exam for students' robots."""
