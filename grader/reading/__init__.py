"""From bytes and typed text to values. Nothing here knows a key."""
