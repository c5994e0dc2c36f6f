"""What was handed in: whose each file is, when it came, and which may count."""
