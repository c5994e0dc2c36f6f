"""The site as an LMS's tool: registering, launches, who is who, and sending grades."""
