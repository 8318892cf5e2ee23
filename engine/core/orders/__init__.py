"""The orders that every rule set has, and handing an action to its handler."""
