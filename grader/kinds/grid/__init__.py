"""Rows and columns of cells."""
