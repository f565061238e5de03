"""The third step: the rest of the page supplies what a written day leaves open: its order, month and year."""
