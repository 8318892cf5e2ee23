"""OAuth2 for IMAP and SMTP: the first token through a browser (RFC 8252), and fresh ones ever after."""

import base64
import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import msgspec

from gateway.channels.mail.transports.faults import server_words, summary
from gateway.errors import UserError
from gateway.private_files import write_private
from gateway.settings.model import FILE_NAME, TOKEN_FILE, OAuth, Settings
from gateway.settings.providers import GOOGLE_TESTING

_RENEW_EARLY_SECONDS = 120
_REQUEST_SECONDS = 30
_BROWSER_SECONDS = 600
# The poller and the sender must not both spend a refresh token that works only once.
_refreshing = threading.Lock()


class _Tokens(msgspec.Struct):
    issued_for: str
    refresh_token: str
    access_token: str = ""
    expires_at: float = 0


class _Answer(msgspec.Struct):
    access_token: str = ""
    refresh_token: str | None = None
    expires_in: float = 3600
    error: str = ""
    error_description: str = ""


def access_token(oauth: OAuth, home: Path, refused: str = "") -> str:
    """A token to log in with: the kept one, unless it is about to expire or a server has just `refused` it."""
    with _refreshing:
        tokens = _kept_tokens(oauth, home)
        if tokens.access_token != refused and time.time() < tokens.expires_at - _RENEW_EARLY_SECONDS:
            return tokens.access_token
        if not tokens.refresh_token:
            raise UserError("Fieldpost has not been let into the mailbox yet. Run `fieldpost login`.")
        answer = _ask(oauth, grant_type="refresh_token", refresh_token=tokens.refresh_token)
        _keep(answer, answer.refresh_token or tokens.refresh_token, oauth, home)
        return answer.access_token


def authorize(settings: Settings, home: Path, show: Callable[[str], None]) -> None:
    """Have the mailbox's owner let us in, in a browser, and keep the token. `show` prints what they must do."""
    from gateway.channels.mail.transports.redirect import catching_redirect  # only `login` needs a web server

    oauth = settings.oauth
    if oauth is None:
        raise UserError(
            f"{FILE_NAME} has no [oauth] table. A mailbox that takes a password needs no `fieldpost login`."
        )
    for key in ("client_id", "authorize_url"):
        if not getattr(oauth, key):
            raise UserError(f"Fill in {key} under [oauth] in {FILE_NAME} first: see docs/settings.md.")
    account = settings.imap or settings.outbound
    verifier, state = secrets.token_urlsafe(48), secrets.token_urlsafe(16)
    with catching_redirect(oauth.redirect_port, state) as redirect:
        link = _consent_link(oauth, account.user if account else settings.address, redirect.url, state, verifier)
        show(f"Open this link in a browser on this computer, and let Fieldpost use the mailbox:\n{link}")
        code = redirect.wait_for_code(_BROWSER_SECONDS)
    answer = _ask(oauth, grant_type="authorization_code", code=code, code_verifier=verifier, redirect_uri=redirect.url)
    if not answer.refresh_token:
        raise UserError("The provider gave no lasting token. Add its offline access to scope under [oauth].")
    _keep(answer, answer.refresh_token, oauth, home)


def _consent_link(oauth: OAuth, user: str, redirect_url: str, state: str, verifier: str) -> str:
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=").decode()
    query = {
        "response_type": "code",
        "client_id": oauth.client_id,
        "redirect_uri": redirect_url,
        "scope": oauth.scope,
        "state": state,
        "login_hint": user,
        "code_challenge": challenge,
        "code_challenge_method": "S256",
    }
    return f"{oauth.authorize_url}{'&' if '?' in oauth.authorize_url else '?'}{urlencode(query)}"


def _ask(oauth: OAuth, **grant: str) -> _Answer:
    import httpx  # slow to import, and most homes use a password

    form = {**grant, "client_id": oauth.client_id, "client_secret": oauth.client_secret}
    try:
        response = httpx.post(oauth.token_url, data={k: v for k, v in form.items() if v}, timeout=_REQUEST_SECONDS)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UserError(f"Cannot reach {oauth.token_url} ({summary(error)}). Check the network.") from None
    answer = _Answer()
    with suppress(msgspec.DecodeError):
        answer = msgspec.json.decode(response.content, type=_Answer, strict=False)
    if answer.access_token:
        return answer
    if not answer.error or response.is_server_error:
        raise UserError(f"{oauth.token_url} gave no token (HTTP {response.status_code}). If this lasts, check [oauth].")
    fix = "Run `fieldpost login` again." if answer.error == "invalid_grant" else f"Check [oauth] in {FILE_NAME}."
    if answer.error == "invalid_grant" and oauth.provider == "gmail":
        fix += f" {GOOGLE_TESTING}"
    raise UserError(f"The provider gave no token: {server_words(f'{answer.error} {answer.error_description}')}\n{fix}")


def _fingerprint(oauth: OAuth) -> str:
    """Kept tokens belong to the settings that got them: a new provider or refresh_token sets them aside."""
    return hashlib.sha256(f"{oauth.token_url} {oauth.client_id} {oauth.refresh_token}".encode()).hexdigest()


def _kept_tokens(oauth: OAuth, home: Path) -> _Tokens:
    try:
        kept = msgspec.json.decode((home / TOKEN_FILE).read_bytes(), type=_Tokens)
    except (FileNotFoundError, msgspec.DecodeError):
        kept = None
    except OSError as error:
        raise UserError(f"Cannot read {home / TOKEN_FILE}: {error.strerror}. Run Fieldpost as its owner.") from None
    fingerprint = _fingerprint(oauth)
    return kept if kept and kept.issued_for == fingerprint else _Tokens(fingerprint, oauth.refresh_token)


def _keep(answer: _Answer, refresh_token: str, oauth: OAuth, home: Path) -> None:
    tokens = _Tokens(_fingerprint(oauth), refresh_token, answer.access_token, time.time() + answer.expires_in)
    try:
        write_private(home / TOKEN_FILE, msgspec.json.encode(tokens), scratch=home)
    except OSError as error:
        raise UserError(f"Cannot write {home / TOKEN_FILE}: {error.strerror}. Check the disk and its owner.") from None
