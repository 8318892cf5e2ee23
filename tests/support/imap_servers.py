"""Real IMAP servers on loopback: `with imap_server() as server` gives Dovecot 2.3 if it is installed, else pymap."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from imapclient import IMAPClient

from tests.support.certificates import write_certificates
from tests.support.loopback import free_port, wait_until

USER = "game"
PASSWORD = "secret"  # Dovecot takes it as an XOAUTH2 token too


def _program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin:/usr/local/sbin")


@cache
def has_dovecot():
    program = _program("dovecot")
    return bool(program) and subprocess.run([program, "--version"], capture_output=True).stdout.startswith(b"2.3.")


def imap_server():
    return Dovecot() if has_dovecot() else Pymap()


class _Server:
    password = PASSWORD

    def __enter__(self):
        with ExitStack() as stack:
            # Not pytest's folder, which Dovecot's own user could not enter, and whose path is long for a socket.
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            self.port = free_port()
            self._command = self._prepare()
            stack.callback(self.stop)
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start(self):
        with (self.folder / "output").open("w") as output:
            self._process = subprocess.Popen(self._command, stdout=output, stderr=output, start_new_session=True)
        wait_until(self._is_listening, seconds=30)

    def stop(self):
        """Asked nicely, Dovecot takes a second to go, and leaves its children serving."""
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def _is_listening(self):
        assert self._process.poll() is None, (self.folder / "output").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def settings_table(self):
        return self._table(self.port, "none")

    def _table(self, port, security):
        return (
            f'[imap]\nhost = "127.0.0.1"\nport = {port}\nsecurity = "{security}"\n'
            f'user = "{USER}"\npassword = "{self.password}"\n'
        )

    @contextmanager
    def client(self):
        """The mailbox's owner, in their own mail program."""
        with IMAPClient("127.0.0.1", self.port, ssl=False, timeout=10) as client:
            client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.plain_login(USER, self.password)
            yield client

    def append(self, raw, when=None, seen=False, folder="INBOX"):
        with self.client() as client:
            client.append(folder, raw, flags=[b"\\Seen"] if seen else [], msg_time=when or datetime.now(UTC))


class Pymap(_Server):
    def _prepare(self):
        options = (
            f"--host 127.0.0.1 --port {self.port} --no-tls --no-service managesieve --no-service admin"
            f" --no-service swim dict --demo-user {USER} --demo-password {self.password}"
        )
        # pymap keeps no reference to a waiting connection's task, so a garbage collection would hang up on us.
        program = "import gc; gc.disable(); from pymap.main import main; main()"
        return [sys.executable, "-c", program, *options.split()]


class Dovecot(_Server):
    def __init__(self, password=PASSWORD, **overrides):
        self.password, self._overrides = password, overrides

    def settings_table(self, security="none"):
        port = self.tls_port if security == "tls" else self.port
        return f"{self._table(port, security)}ca_file = '{self.ca_file}'\n"

    def kick(self):
        """Drop every connection."""
        self._doveadm("kick", USER)

    def change_uid_validity(self, value=42):
        self._doveadm("mailbox", "update", "-u", USER, "--uid-validity", str(value), "INBOX")

    def _doveadm(self, *arguments):
        subprocess.run([_program("doveadm"), "-c", self.folder / "conf", *arguments], check=True, capture_output=True)

    def _prepare(self):
        import grp
        import pwd

        owner = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        user, group = owner.pw_name, grp.getgrgid(owner.pw_gid).gr_name
        os.chown(self.folder, owner.pw_uid, owner.pw_gid)
        self.folder.chmod(0o755)
        self.tls_port = wait_until(lambda: (port := free_port()) != self.port and port)
        self.ca_file, certificate = write_certificates(self.folder)
        configuration = {
            "listen": "127.0.0.1",
            "protocols": "imap",
            "auth_mechanisms": "plain xoauth2",
            "auth_failure_delay": 0,
            "disable_plaintext_auth": "no",
            "ssl_cert": f"<{certificate}",
            "ssl_key": f"<{certificate}",
            "base_dir": self.folder / "run",
            "state_dir": self.folder / "state",
            "log_path": self.folder / "log",
            "mail_location": "maildir:~/Maildir",
            "mail_fsync": "never",
            "first_valid_uid": 1,
            "default_login_user": user,
            "default_internal_user": user,
            "default_internal_group": group,
            "passdb": {"driver": "static", "args": f"password={self.password}"},
            "userdb": {"driver": "static", "args": f"uid={user} gid={group} home={self.folder}/mail/%u"},
            "service anvil": {"chroot": "", "unix_listener anvil-auth-penalty": {"mode": 0}},
            "service imap-login": {
                "chroot": "",
                "inet_listener imap": {"port": self.port},
                "inet_listener imaps": {"port": self.tls_port},
            },
        }
        (self.folder / "conf").write_text(_dovecot_syntax(configuration | self._overrides), encoding="utf-8")
        return [_program("dovecot"), "-F", "-c", self.folder / "conf"]


def _dovecot_syntax(section):
    return "".join(
        f"{key} {{\n{_dovecot_syntax(value)}}}\n" if isinstance(value, dict) else f"{key} = {value}\n"
        for key, value in section.items()
    )
