"""The class's one SQLite file. SQL stays in this package."""
