"""A document as forum posts, with one small dialect for each engine."""
