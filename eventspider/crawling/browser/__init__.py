"""Rendering pages that need their scripts run."""
