"""An event over time: when it is listed, withdrawn or moved, and which id it has."""
