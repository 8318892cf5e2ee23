"""The commented settings file that `fieldpost init` writes."""

import os
from pathlib import Path

from gateway.errors import UserError
from gateway.settings.model import FILE_NAME, checked_address
from gateway.settings.providers import PROVIDERS, Provider, provider_of

_OPENING = """\
# Fieldpost's settings. A line that starts with # is a comment: remove the # to use it.
# `fieldpost doctor` checks this file, and docs/settings.md lists every key.

# Where players send their orders.
address = "{address}"

# The name that our mail comes from.
# name = "Fieldpost"

# Who may create a campaign by mail.
# creators = ["referee@club.example"]

# Set this to false if mail to {plus_address} does not reach the mailbox.
# plus_addressing = true

# The listener takes mail straight from a mail server. At 127.0.0.1, only this computer can reach it.
[smtp]
host = "127.0.0.1"
port = 8025
# protocol = "lmtp"  # behind Postfix
"""
_IMAP = """\
[imap]
host = "{host}"
port = 993
security = "tls"  # or "starttls", "none"
user = "{address}"
"""
_PASSWORD = 'password = ""  # or password_env = "NAME", or password_file = "FILE"\n'
_OUTBOUND = """\
[outbound]
host = "{host}"
port = 587
security = "starttls"  # user and password are those of [imap], unless you give them here
"""
_OAUTH = """\
[oauth]
provider = "microsoft"
client_id = ""
"""
_LIMITS = """\
[limits]
# mails_per_sender_per_hour = 60
"""
_WITHOUT_MAIL = """\
# Fieldpost's settings. `fieldpost doctor` checks this file, and docs/settings.md lists every key.

# This home has no mailbox. To let people play by mail too, give it an address.
# address = "orders@club.example"
"""
_FORUM = """\
# The thread that a campaign is played in. docs/forums.md says what its administrator must allow.
[[forums]]
kind = "{kind}"
campaign = ""  # its slug
orders = true
"""
_SITE = 'url = ""  # such as "https://forum.club.example"\nusername = "Fieldpost"\ntopic_id = 0  # from its address\n'
_FORUM_KEYS = {
    "smf": _SITE + _PASSWORD,
    "phpbb": _SITE + _PASSWORD,
    "discourse": _SITE + 'api_key = ""  # or api_key_env = "NAME", or api_key_file = "FILE"\n',
    "discord": 'channel_id = ""\nbot_token = ""  # or bot_token_env = "NAME", or bot_token_file = "FILE"\n',
}
_FORUM_STEP = "Fill in the empty keys under [[forums]]."
_CHECK_STEP = "Then run `fieldpost doctor` to check the set-up."
_NO_PROVIDER_STEPS = (
    'For now no mail is sent: it is written to the folder "outbox", which suits a rehearsal.',
    "To use a real mailbox, remove the # signs from [imap] and [outbound], and fill in its servers and password.",
)


def write_starter(home: Path, address: str | None, provider: str | None = None, forum: str | None = None) -> str:
    """Write the settings of a new home, and return what its owner should do next. It needs an address or a forum."""
    path, forum_tables = home / FILE_NAME, [_forum_table(forum)] if forum else []
    if address is None:
        _create(path, "\n".join([_WITHOUT_MAIL, *forum_tables]))
        return "\n".join([f"Wrote {path}.", _FORUM_STEP, _CHECK_STEP])
    try:
        address = checked_address("The address", address)
    except ValueError as error:
        raise UserError(str(error)) from None
    preset = _find_provider(address, provider)
    _create(path, "\n".join([starter_settings(address, preset), *forum_tables]))
    steps = preset.login_steps if preset else _NO_PROVIDER_STEPS
    return "\n".join([f"Wrote {path}.", *steps, *([_FORUM_STEP] if forum else []), _CHECK_STEP])


def _forum_table(kind: str) -> str:
    if kind.lower() not in _FORUM_KEYS:
        raise UserError(f'Fieldpost cannot read a forum of the kind "{kind}". Use one of {", ".join(_FORUM_KEYS)}.')
    return _FORUM.format(kind=kind.lower()) + _FORUM_KEYS[kind.lower()]


def starter_settings(address: str, preset: Provider | None) -> str:
    opening = _OPENING.format(address=address, plus_address=address.replace("@", "+anything@"))
    return "\n".join([opening, *_mailbox_tables(address, preset), _LIMITS])


def _find_provider(address: str, name: str | None) -> Provider | None:
    if name is None:
        return PROVIDERS[known] if (known := provider_of(address)) else None
    for known, preset in PROVIDERS.items():
        if known == name.lower():
            return preset
    raise UserError(f'There is no preset for "{name}". Use one of {", ".join(PROVIDERS)}, or leave the provider out.')


def _mailbox_tables(address: str, preset: Provider | None) -> list[str]:
    reading = "# The mailbox that orders are read from. Nothing in it is ever deleted or marked as read.\n"
    sending = '# The server that sends our mail. Without this table, mail is written to the folder "outbox".\n'
    if preset is None:
        imap = _IMAP.format(host="imap.example", address=address) + _PASSWORD
        return [reading + _commented(imap), sending + _commented(_OUTBOUND.format(host="smtp.example"))]
    reading += _IMAP.format(host=preset.imap_host, address=address)
    sending += _OUTBOUND.format(host=preset.smtp_host)
    if preset.sends_per_day:
        sending += f"sends_per_day = {preset.sends_per_day}\n"
    steps = _commented("\n".join(preset.login_steps))
    return [reading + steps + _PASSWORD, sending] if preset.takes_password else [reading, sending, steps + _OAUTH]


def _commented(text: str) -> str:
    return "".join(f"# {line}\n" for line in text.splitlines())


def _create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(text)
    except OSError as error:
        if isinstance(error, FileExistsError) and error.filename == str(path):
            raise UserError(f"{path} already exists. Edit it, or choose another folder with --home.") from None
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another folder with --home.") from None
