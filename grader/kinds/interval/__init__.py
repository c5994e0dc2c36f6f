"""An interval of numbers."""
