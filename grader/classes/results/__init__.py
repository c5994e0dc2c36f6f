"""Where each student stands, what may be let out, and the files that show it."""
