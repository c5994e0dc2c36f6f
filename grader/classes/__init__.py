"""A class of students: its store, and the steps from roster to gradebook."""
