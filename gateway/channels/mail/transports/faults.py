"""What went wrong with a connection, in words that name the fix."""

import re
import socket
import ssl

from gateway.settings.model import FILE_NAME, Account
from gateway.settings.providers import ADVICE


def summary(error: BaseException) -> str:
    """One line for a log. A database error's later lines hold its parameters: mail, and so reply keys."""
    first_line = str(error).partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:200]}"


def server_words(reply: object) -> str:
    """A server's reply as one short line. imapclient wraps it in the repr of its bytes."""
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else str(reply)
    if text.startswith(("b'", 'b"')):
        text = text[2:-1]
    return " ".join(text.replace("\0", "").split())[:300]


def advice_on(words: str) -> str:
    """What to do about a reply that one of the providers is known to give, or nothing."""
    return next((advice for pattern, advice in ADVICE.items() if re.search(pattern, words, re.IGNORECASE)), "")


def connection_fault(error: Exception, account: Account, table: str) -> str:
    server, where = f"{account.host}:{account.port}", f"under [{table}] in {FILE_NAME}"
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"The certificate of {server} is not trusted: {error.verify_message.rstrip('.')}.\n"
                f"Check host {where}, or name your own authority's certificate as ca_file."
            )
        case ssl.SSLError() if not isinstance(error, ssl.SSLEOFError):
            return f"{server} would not start encryption ({error.reason}). Check port and security {where}."
        case socket.gaierror() | UnicodeError():
            return f"Cannot find the server {account.host}. Check the network, and host {where}."
        case ConnectionRefusedError():
            return f"{server} refused the connection. Check host and port {where}."
        case _ if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
            return f"{server} did not answer in time. Check the network, and port and security {where}."
    fix = advice_on(server_words(error)) or f"If this lasts, check port and security {where}."
    return f"The connection to {server} failed: {server_words(error)}\n{fix}"
