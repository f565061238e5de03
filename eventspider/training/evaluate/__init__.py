"""Measuring results against labels. Needs no extra."""
