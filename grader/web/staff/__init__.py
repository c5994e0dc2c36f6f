"""The pages for markers and instructors."""
