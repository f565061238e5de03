"""Plain text: folding, similarity, URLs, ISO 8601, and the vocabulary of each language."""
