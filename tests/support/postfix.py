"""A private Postfix on loopback. It asks no DNS and relays nowhere."""

import os
import shutil
import signal
import smtplib
import socket
import subprocess
import tempfile
from pathlib import Path

from tests.support.loopback import free_port, wait_until

_MAIN = """\
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file_prefixes = {folder}
maillog_file = {folder}/log
myhostname = mail.club.example
mydestination = club.example
mynetworks = 127.0.0.1/32
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
alias_maps =
alias_database =
default_transport = error:no relaying
relay_transport = error:no relaying
smtp_dns_support_level = disabled
lmtp_dns_support_level = disabled
smtpd_peername_lookup = no
lmtp_connection_cache_on_demand = no
in_flow_delay = 0
"""
_MASTER = """\
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
pickup unix n - n 60 1 pickup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
flush unix n - n - 0 flush
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
lmtp unix - - n - - lmtp
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
"""
_QUEUES = "active bounce corrupt defer deferred flush hold incoming maildrop private public saved trace"


def _program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin:/usr/local/sbin")


def why_unavailable():
    if _program("postconf") is None:
        return "Postfix is not installed"
    return None if os.getuid() == 0 else "only root can start Postfix"


class Postfix:
    """`main` and `master` are further lines for those two files."""

    def __init__(self, main, master=""):
        self._main, self._master = main, master

    def __enter__(self):
        # Not pytest's folder, which Postfix's own user could not enter.
        self._temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder, self.port = Path(self._temporary.name), free_port()
        self.folder.chmod(0o755)
        (self.folder / "queue" / "pid").mkdir(parents=True)
        for name in ("data", *(f"queue/{queue}" for queue in _QUEUES.split())):
            (self.folder / name).mkdir()
            shutil.chown(self.folder / name, "postfix", "postdrop")
        (self.folder / "log").touch()
        main, master = _MAIN.format(folder=self.folder) + self._main, _MASTER.format(port=self.port) + self._master
        for name, text in (("main.cf", main), ("master.cf", master)):
            (self.folder / name).write_text(text)
            os.utime(self.folder / name, (0, 0))  # Postfix waits for a fresh file to settle
        daemons = self._run("postconf", "-h", "daemon_directory").strip()
        self._process = subprocess.Popen([f"{daemons}/master", "-d", "-c", self.folder], start_new_session=True)
        try:
            wait_until(self._is_listening, seconds=30)
        except AssertionError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._temporary.cleanup()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def send(self, sender, recipient, raw):
        with smtplib.SMTP("127.0.0.1", self.port, "players.example", timeout=30) as client:
            client.sendmail(sender, [recipient], raw)

    def wait_for(self, status, times=1):
        wait_until(lambda: self.log.count(f"status={status}") >= times, seconds=30)

    def retry(self):
        wait_until(lambda: any(path.is_file() for path in self.folder.glob("queue/deferred/*/*")))
        self._run("postqueue", "-f")

    def _run(self, program, *arguments):
        command = [_program(program), "-c", self.folder, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def _is_listening(self):
        assert self._process.poll() is None, self.log
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
