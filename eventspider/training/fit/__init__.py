"""Fitting the models and writing them out."""
