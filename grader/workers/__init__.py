"""Worker processes, in which every solver runs, and the files that are shared among them."""
