"""The back end for a forum's settings. Each is imported only when a home has a forum of its kind."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from gateway.channels.forum.backends.pace import REAL_TIME, Pace
from gateway.channels.forum.protocol import Backend
from gateway.settings.forums import Forum


def open_backend(settings: Forum, session: Mapping[str, Any], pace: Pace = REAL_TIME) -> Backend:
    """Asks the forum nothing yet. `session` is the last back end's, or empty."""
    module = import_module(f"gateway.channels.forum.backends.{settings.kind}")
    backend: Backend = getattr(module, f"{type(settings).__name__}Backend")(settings, session, pace)
    return backend
