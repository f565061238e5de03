"""The desk's screens, each a Flask blueprint. A POST changes something, and answers with a line of text."""
