"""Wrappers: a site's own XPaths, learned from what markup and the models found on its pages."""
