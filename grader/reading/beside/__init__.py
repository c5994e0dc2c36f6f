"""What touches the final value must be understood. Each module here checks one side of it, and raises Unreadable."""
