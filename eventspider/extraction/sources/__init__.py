"""Where event candidates come from: feeds, markup, wrappers and the models."""
