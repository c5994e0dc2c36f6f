"""Many files at once: finding them, and sharing the work among processes."""
