"""Posting to the forums that have an API for it."""
