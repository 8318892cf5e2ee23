"""Typed lines to actions: the grammar, and all that people write around an order."""
