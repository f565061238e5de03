"""Where sightings, events and wrappers are kept."""
