"""The bundled course: its solvers."""
