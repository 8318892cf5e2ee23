"""The offers of the orders that every rule set has."""
