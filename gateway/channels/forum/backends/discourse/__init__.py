"""Discourse, by its API."""

from gateway.channels.forum.backends.discourse.backend import DiscourseBackend

__all__ = ["DiscourseBackend"]
