"""Declaring and dispatching orders, and the orders about people and words that every rule set has."""
