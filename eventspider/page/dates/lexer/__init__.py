"""The first step: a text becomes tokens, each with a one-letter symbol that is the same in every language."""
