"""One run of `fieldpost setup`: its home, who has been let in, and the work that is under way."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from starlette.requests import Request

from gateway.app import App
from gateway.service.startup import open_app
from gateway.setup.services import Computer
from gateway.setup.tasks import Task
from gateway.storage.occupancy import sharing


@dataclass
class Session:
    home: Path
    computer: Computer
    show_token: Callable[[str], None]  # each time that there is a new one
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    browsers: set[str] = field(default_factory=set)  # the cookie of each that has been let in
    tasks: dict[str, Task] = field(default_factory=dict)
    finished: threading.Event = field(default_factory=threading.Event)
    lock: threading.RLock = field(default_factory=threading.RLock)  # held while a form is acted on

    @contextmanager
    def app(self) -> Iterator[App]:
        """Opened afresh each time, since these pages change the settings."""
        with sharing(self.home), closing(open_app(self.home)) as app:
            yield app


def session_of(request: Request) -> Session:
    session: Session = request.app.state.session
    return session


def say(request: Request, key: str, /, **facts: Any) -> str:
    """A block of templates/common/setup/notes.txt."""
    return str(request.app.state.wording.phrase("setup/notes", key, facts))
