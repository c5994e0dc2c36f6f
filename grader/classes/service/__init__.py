"""One function for each thing that a person does to a class."""
