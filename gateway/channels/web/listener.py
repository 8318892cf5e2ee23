"""Running a web application on a port, on a thread and an event loop of its own."""

import logging
import os
import socket
import threading
from typing import Self

import uvicorn
from starlette.types import ASGIApp

from gateway.errors import UserError

_MOST_CONNECTIONS = 200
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
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,  # a path may hold a link's token
            server_header=False,
            proxy_headers=False,
            limit_concurrency=_MOST_CONNECTIONS,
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

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()


def local_url(host: str, port: int) -> str:
    """Where a browser on this computer finds it."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
