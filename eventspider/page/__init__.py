"""What a page says: its text, dates, places, markup and creation time."""
