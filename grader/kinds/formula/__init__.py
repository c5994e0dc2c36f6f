"""A formula in declared variables, which may be vectors and matrices."""
