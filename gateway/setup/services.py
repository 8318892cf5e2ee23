"""Having this computer's own service manager keep a home's `serve` running, with no administrator's rights."""

import getpass
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Self

from gateway.setup.service_files import launchd_agent, systemd_unit, windows_task

LOG_FILE = "fieldpost.log"
_COMMAND_SECONDS = 30


class Command(NamedTuple):
    words: tuple[str, ...]
    failure: Literal["fault", "note", "expected"] = "fault"


@dataclass(frozen=True)
class UserService:
    manager: Literal["systemd", "launchd", "windows"]
    name: str
    path: Path
    content: bytes
    start: Sequence[Command]  # these start it afresh if it is running
    stop: Sequence[Command]

    @property
    def is_installed(self) -> bool:
        return self.path.exists()

    def write(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(self.content)
        self.path.chmod(0o644)  # launchd refuses a file that others can write


def run_command(words: Sequence[str]) -> str | None:
    """Why it failed, if it did."""
    try:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, timeout=_COMMAND_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{words[0]}: {getattr(error, 'strerror', error)}"
    said = (done.stderr or done.stdout).decode(errors="replace").strip()
    return (said or f"{words[0]}: {done.returncode}") if done.returncode else None


@dataclass(frozen=True)
class Computer:
    platform: str  # as sys.platform
    user_folder: Path
    config_folder: Path
    user: str  # as the service manager knows them
    python: Path
    run: Callable[[Sequence[str]], str | None]

    @classmethod
    def this_one(cls) -> Self:
        folder, python = Path.home(), Path(sys.executable)
        if sys.platform == "win32":
            user = "\\".join(filter(None, (os.environ.get("USERDOMAIN"), getpass.getuser())))
            python = windowless if (windowless := python.with_name("pythonw.exe")).exists() else python
        else:
            user = str(os.getuid())
        config = Path(os.environ.get("XDG_CONFIG_HOME") or folder / ".config")
        return cls(sys.platform, folder, config, user, python, run_command)

    def service_for(self, home: Path) -> UserService:
        """Each home has its own, so that a rehearsal does not replace the club's."""
        folder = "-".join(re.findall(r"[a-z0-9]+", home.name.lower()))[:30] or "home"
        name = f"fieldpost-{folder}-{hashlib.sha256(os.fsencode(home)).hexdigest()[:6]}"
        command = [str(self.python), "-P", "-m", "gateway.cli", "--home", str(home), "serve"]
        return {"darwin": self._launchd, "win32": self._windows}.get(self.platform, self._systemd)(name, command, home)

    def _systemd(self, name: str, command: list[str], _: Path) -> UserService:
        def systemctl(*words: str) -> Command:
            return Command(("systemctl", "--user", *words))

        unit = f"{name}.service"
        linger = Command(("loginctl", "--no-ask-password", "enable-linger"), "note")  # to outlast logging out
        start = [systemctl("daemon-reload"), systemctl("enable", unit), systemctl("restart", unit), linger]
        path = self.config_folder / "systemd" / "user" / unit
        return UserService("systemd", name, path, systemd_unit(command), start, [systemctl("disable", "--now", unit)])

    def _launchd(self, name: str, command: list[str], home: Path) -> UserService:
        path, domain = self.user_folder / "Library" / "LaunchAgents" / f"{name}.plist", f"gui/{self.user}"
        stop = Command(("launchctl", "bootout", domain, str(path)), "expected")
        start = [stop, Command(("launchctl", "bootstrap", domain, str(path)))]
        return UserService("launchd", name, path, launchd_agent(name, command, str(home / LOG_FILE)), start, [stop])

    def _windows(self, name: str, command: list[str], home: Path) -> UserService:
        path, end = home / "fieldpost-task.xml", Command(("schtasks", "/End", "/TN", name), "expected")
        create = Command(("schtasks", "/Create", "/F", "/TN", name, "/XML", str(path)))
        start = [end, create, Command(("schtasks", "/Run", "/TN", name))]
        stop = [end, Command(("schtasks", "/Delete", "/F", "/TN", name))]
        return UserService("windows", name, path, windows_task(self.user, command, str(home)), start, stop)
