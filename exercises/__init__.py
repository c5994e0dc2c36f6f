"""The bundled course: its specs and assignments."""
