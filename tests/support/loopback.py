"""What the tests' servers share."""

import asyncio
import secrets
import socket
import threading
import time
from contextlib import contextmanager, suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def lasting_port():
    """For a server that is often down. It is below those that the system hands out, so no client takes it meanwhile."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", 20_000 + secrets.randbelow(12_000))) as probe:
            return probe.getsockname()[1]


def wait_until(condition, seconds=10, pause=0.01):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} seconds"
        time.sleep(pause)
    return value


@contextmanager
def serving(start):
    """Run the asyncio server that `await start()` returns, on a thread, and yield its port."""
    loop = asyncio.new_event_loop()

    def run():
        # The runner also ends here: the main thread may hold Playwright's loop, beside which no other can run.
        with asyncio.Runner(loop_factory=lambda: loop):
            loop.run_forever()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        server = asyncio.run_coroutine_threadsafe(start(), loop).result()
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            loop.call_soon_threadsafe(server.close)
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
