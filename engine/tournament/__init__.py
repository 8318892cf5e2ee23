"""Tournaments (C28): rounds of pairings, with no map."""
