"""Where each student stands: a pure function of the stored facts and the assignment."""
