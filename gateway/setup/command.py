"""What `fieldpost setup` does at the terminal: it prints the link, opens it, and waits."""

import os
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from gateway.setup.application import serving_setup
from gateway.setup.services import Computer
from gateway.setup.session import Session


def run_setup(home: Path, port: int, *, opens_browser: bool) -> None:
    def show_next(token: str) -> None:
        print(f"That link is used now. For another browser:\n  {url}/begin?token={token}", flush=True)

    session = Session(home, Computer.this_one(), show_next)
    with suppress(KeyboardInterrupt), serving_setup(session, port) as url:
        link = f"{url}/begin?token={session.token}"
        print(f"Setting up {home}. Open this link in a browser on this computer. It works once:\n  {link}")
        print("Leave this window open meanwhile. Ctrl-C stops it.", flush=True)
        if opens_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        while not session.finished.wait(0.5):  # on Windows, Ctrl-C cannot break a wait without end
            pass
    print("Setup has closed. Run `fieldpost setup` again to change anything.")


def _has_screen() -> bool:
    """Without one, a text browser would take over the terminal."""
    has_display = sys.platform in ("darwin", "win32") or bool(os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"})
    return has_display and sys.stdout.isatty()
