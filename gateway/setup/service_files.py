"""The file that has a system keep `serve` running: a systemd unit, a launchd agent or a Windows task."""

import plistlib
import re
import subprocess
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_RESTART_SECONDS = 10


def systemd_unit(command: Sequence[str]) -> bytes:
    if re.search(r"""["'\\$\x00-\x1f]""", command[0]):  # which systemd takes in an argument, but not in a program
        command = ["/usr/bin/env", *command]
    return (
        "[Unit]\n"
        "Description=Fieldpost\n"
        "StartLimitIntervalSec=0\n"
        "\n[Service]\n"
        f"ExecStart={' '.join(map(_systemd_word, command))}\n"
        "Restart=always\n"
        f"RestartSec={_RESTART_SECONDS}\n"
        "\n[Install]\n"
        "WantedBy=default.target\n"
    ).encode()


def _systemd_word(word: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%").replace("$", "$$")
    return '"' + re.sub(r"[\x00-\x1f\udc80-\udcff]", lambda found: f"\\x{ord(found[0]) % 256:02x}", escaped) + '"'


def launchd_agent(label: str, command: Sequence[str], log: str) -> bytes:
    return plistlib.dumps(
        {
            "Label": label,
            "ProgramArguments": list(command),
            "RunAtLoad": True,
            "KeepAlive": True,
            "ThrottleInterval": _RESTART_SECONDS,
            "StandardOutPath": log,
            "StandardErrorPath": log,
        }
    )


def windows_task(user: str, command: Sequence[str], folder: str) -> bytes:
    """Windows does not restart a program that exits, so the task is due every five minutes, unless it still runs."""
    every_five_minutes = {"Repetition": {"Interval": "PT5M"}, "StartBoundary": "2020-01-01T00:00:00"}
    task = Element("Task", version="1.2", xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task")
    _fill(
        task,
        {
            "RegistrationInfo": {"Description": f"Fieldpost, in {folder}"},
            "Triggers": {"LogonTrigger": {"UserId": user}, "TimeTrigger": every_five_minutes},
            "Principals": {"Principal": {"UserId": user, "LogonType": "InteractiveToken"}},
            "Settings": {
                "MultipleInstancesPolicy": "IgnoreNew",
                "DisallowStartIfOnBatteries": "false",
                "StopIfGoingOnBatteries": "false",
                "StartWhenAvailable": "true",
                "ExecutionTimeLimit": "PT0S",  # or it is stopped after three days
            },
            "Actions": {
                "Exec": {
                    "Command": f'"{command[0]}"',
                    "Arguments": subprocess.list2cmdline(command[1:]),
                    "WorkingDirectory": folder,
                }
            },
        },
    )
    indent(task)
    return f'<?xml version="1.0" encoding="UTF-16"?>\n{tostring(task, encoding="unicode")}\n'.encode("utf-16")


def _fill(parent: Element, children: dict[str, object]) -> None:
    for tag, value in children.items():
        child = SubElement(parent, tag)
        if isinstance(value, dict):
            _fill(child, value)
        else:
            child.text = str(value)
