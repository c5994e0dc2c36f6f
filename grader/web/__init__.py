"""The two local web apps."""
