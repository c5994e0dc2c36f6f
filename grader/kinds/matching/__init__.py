"""An option for each item, from a list that may have some to spare."""
