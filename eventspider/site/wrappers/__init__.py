"""Wrappers: a site's own XPaths, learned from what the models chose on its pages."""

from eventspider.site.wrappers.reader import Outcome, WrapperReader

__all__ = ["Outcome", "WrapperReader"]
