"""The site, and practice."""
