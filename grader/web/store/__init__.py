"""What the site keeps apart from its classes."""
