"""From a parsed page to its events."""
