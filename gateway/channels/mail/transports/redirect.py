"""The page on loopback to which the browser returns from an OAuth2 provider."""

import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl

from gateway.channels.mail.transports.faults import server_words
from gateway.errors import UserError


class Redirect(ThreadingTCPServer):
    """Not an HTTPServer, which looks its own name up. Threaded, since browsers open connections and leave them idle."""

    daemon_threads = True

    def __init__(self, port: int, state: str) -> None:
        super().__init__(("127.0.0.1", port), _Page)
        self.state = state
        self.answers: queue.Queue[dict[str, str]] = queue.Queue()
        self.url = f"http://localhost:{self.server_address[1]}"  # Microsoft allows any port only under this name

    def wait_for_code(self, seconds: float) -> str:
        try:
            answer = self.answers.get(timeout=seconds)
        except queue.Empty:
            raise UserError("The browser did not come back in time. Run `fieldpost login` again.") from None
        if "code" not in answer:
            why = server_words(answer.get("error_description") or answer.get("error", "no reason given"))
            raise UserError(f"Access was not given: {why}\nRun `fieldpost login` again, and allow it.")
        return answer["code"]


class _Page(BaseHTTPRequestHandler):
    server: Redirect

    def do_GET(self) -> None:
        answer = dict(parse_qsl(self.path.partition("?")[2]))
        if answer.get("state") != self.server.state:
            self.send_error(HTTPStatus.BAD_REQUEST, "This is not the login that Fieldpost is waiting for")
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.end_headers()
        self.wfile.write(b"You can close this page and go back to Fieldpost.")
        self.server.answers.put(answer)

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing: the request's line holds the code."""


@contextmanager
def catching_redirect(port: int, state: str) -> Iterator[Redirect]:
    try:
        redirect = Redirect(port, state)
    except OSError as error:
        raise UserError(
            f"Cannot listen on port {port}: {error.strerror}. Change redirect_port under [oauth]."
        ) from None
    with redirect:
        threading.Thread(target=redirect.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield redirect
        finally:
            redirect.shutdown()
