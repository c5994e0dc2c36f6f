"""Who is in a class: the roster's file, the students and their groups, and finding them by name."""
