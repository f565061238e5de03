"""Recurring events: their rules, and their occurrences."""
