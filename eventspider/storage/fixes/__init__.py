"""A user's corrections. They are kept apart from the sightings, and laid over the event at every consolidation."""
