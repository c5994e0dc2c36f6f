"""All the options that apply."""
