"""How the listing has changed."""
