"""The trained models: from a page's spans, through features, to scores."""
