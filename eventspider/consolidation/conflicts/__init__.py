"""Events that may be one although clustering left them apart, and which source to believe."""
