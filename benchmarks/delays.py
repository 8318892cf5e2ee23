"""A proxy on loopback that makes a server seem far away."""

import asyncio
import multiprocessing
from contextlib import contextmanager, suppress

from tests.support.loopback import free_port, wait_until


async def _carry(reader, writer, seconds):
    """Each piece arrives so much later, however many are on their way."""
    loop = asyncio.get_running_loop()
    with suppress(OSError):
        while piece := await reader.read(1 << 16):
            loop.call_later(seconds, writer.write, piece) if seconds else writer.write(piece)
    loop.call_later(seconds, writer.close)


async def _serve(port, target, seconds, ready):
    async def connect(from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", target)
        await asyncio.gather(_carry(from_client, to_server, 0), _carry(from_server, to_client, seconds))

    server = await asyncio.start_server(connect, "127.0.0.1", port)
    ready.set()
    await server.serve_forever()


@contextmanager
def delayed(target, seconds):
    """Adds so many seconds to each round trip to a port. Yields its own port."""
    forking, port = multiprocessing.get_context("fork"), free_port()
    ready = forking.Event()
    process = forking.Process(target=lambda: asyncio.run(_serve(port, target, seconds, ready)), daemon=True)
    process.start()
    try:
        wait_until(ready.is_set)
        yield port
    finally:
        process.terminate()
        process.join()
