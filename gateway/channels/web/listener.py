"""Running a web application on a port, on a thread and an event loop of its own."""

import asyncio
import logging
import os
import socket
import threading
from typing import Self

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from gateway.errors import UserError
from gateway.settings.model import local_url

_MOST_CONNECTIONS = 200
_IDLE_SECONDS = 15
_STOP_SECONDS = 2


class WebListener:
    def __init__(self, application: ASGIApp, host: str, port: int, advice: str = "") -> None:
        """It takes the port at once; 0 is any free one. `advice` says what to do if it cannot."""
        try:
            self._socket = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            why = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or error
            raise UserError(f"Cannot listen on {host}:{port}: {why}.\n{advice}".strip()) from None
        self.port: int = self._socket.getsockname()[1]
        self.url = local_url(host, self.port)
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)  # it warns of each malformed request
        config = uvicorn.Config(
            application,
            http=_Connection,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,  # a path may hold a link's token
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), name="site", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()


class _Connection(H11Protocol):
    """uvicorn keeps any number that never finish a request, until the process can open no socket for mail."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._opened = self.loop.time()
        if len(self.connections) > _MOST_CONNECTIONS:
            idle = [one for one in self.connections if isinstance(one, _Connection) and one._is_idle]
            oldest = min(idle, key=lambda one: one._opened)
            self.connections.discard(oldest)
            oldest.transport.abort()
        self._watch(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_look.cancel()
        super().connection_lost(exc)

    @property
    def _is_idle(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def _watch(self, before: object) -> None:
        progress = (self.cycle, self._is_idle, self.transport.get_write_buffer_size())
        self._next_look = self.loop.call_later(_IDLE_SECONDS, self._watch, progress)
        if self._is_idle and progress == before:
            self.transport.abort()
