"""What IMAP and SMTP clients share: whom they trust, and what they log in with."""

import ssl
from collections.abc import Callable
from pathlib import Path

from gateway.channels.mail.transports.faults import advice_on, server_words
from gateway.channels.mail.transports.oauth import access_token
from gateway.errors import UserError
from gateway.settings.model import FILE_NAME, Account, OAuth


class LoginRefused(Exception):
    """The server said no; the argument is its reply."""


def client_tls(account: Account, table: str) -> ssl.SSLContext | None:
    if account.security == "none":
        return None
    try:
        return ssl.create_default_context(cafile=account.ca_file)
    except OSError as error:
        raise UserError(
            f"Cannot use {account.ca_file}: {error.strerror}.\nca_file under [{table}] must be a PEM certificate."
        ) from None


class Login:
    """A password, or else an OAuth2 token. Made before connecting, so that having neither troubles no server."""

    def __init__(self, account: Account, table: str, oauth: OAuth | None, home: Path) -> None:
        if not account.password and oauth is None:
            raise UserError(f"There is no password for {account.user} yet. Put it under [{table}] in {FILE_NAME}.")
        self._account, self._table, self._home = account, table, home
        self._oauth = None if account.password else oauth
        # Google shows an app password with no-break spaces, and they are copied along with it.
        self._secret = access_token(self._oauth, home) if self._oauth else account.password.replace("\xa0", " ")

    def present(self, by_password: Callable[[str, str], None], by_token: Callable[[str, str], None]) -> None:
        """Log in by whichever way fits. Each takes the user and the secret, and raises LoginRefused."""
        user = self._account.user
        try:
            if self._oauth is None:
                by_password(user, self._secret)
                return
            try:
                by_token(user, self._secret)
            except LoginRefused:  # a token can be withdrawn before its time
                by_token(user, access_token(self._oauth, self._home, refused=self._secret))
        except LoginRefused as refusal:
            where = f"under [{self._table}] in {FILE_NAME}"
            fix = (
                f"Check user {where}, and run `fieldpost login` again."
                if self._oauth
                else f"Check user and password {where}. Many providers need an app password, and a new one once"
                " the account's own has changed. Some plans, such as Fastmail's Basic, have no IMAP or SMTP."
            )
            reply = server_words(refusal.args[0])
            raise UserError(
                f"{self._account.host} refused the login of {user}: {reply}\n{advice_on(reply) or fix}"
            ) from None
