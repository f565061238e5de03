"""Labelled pages: reading them, finding their labels among the spans, and generating more."""
