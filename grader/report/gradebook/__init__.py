"""`grader export`: reads an LMS's gradebook, fills in the scores and writes the feedback files."""
