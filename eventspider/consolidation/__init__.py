"""From sightings to events."""
