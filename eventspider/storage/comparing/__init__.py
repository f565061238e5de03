"""What consolidation finds by comparing events: pairs that may be one, joins, and what the user should review."""
