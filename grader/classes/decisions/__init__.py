"""What people have decided, and what follows from it for one entrant."""
