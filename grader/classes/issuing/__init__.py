"""Drawing each entrant's variant, and writing their sheets."""
