"""Every page and text that the grader renders."""
