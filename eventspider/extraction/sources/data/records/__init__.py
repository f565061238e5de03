"""Records: the events in any JSON value, found by the shape of its objects and the words in their keys."""
