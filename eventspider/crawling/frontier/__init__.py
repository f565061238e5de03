"""Which links are fetched, and in what order."""
