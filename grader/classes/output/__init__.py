"""What goes out: marks, reports, the gradebook and the class report."""
