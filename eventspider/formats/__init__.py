"""Events as CSV, ICS and an HTML agenda."""
