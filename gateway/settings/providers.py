"""What we know of the mail providers that referees use."""

import re
from textwrap import wrap
from typing import Literal

from msgspec import Struct, field

ProviderName = Literal["gmail", "fastmail", "microsoft"]

_PASSWORD_IN_FILE = ("Put it between the quotes of password, under [imap].",)
_OAUTH_IN_FILE = (
    "Put the app's ID between the quotes of client_id, under [oauth].",
    "Run `fieldpost login`, and sign in as that very mailbox.",
)


class Provider(Struct, frozen=True):
    domains: str  # a pattern
    imap_host: str
    smtp_host: str
    needs: str
    steps: tuple[str, ...]  # at the provider's own site
    warning: str = ""
    takes_password: bool = True
    sends_per_day: int | None = None
    oauth: dict[str, str] = field(default_factory=dict)

    @property
    def login_steps(self) -> list[str]:
        """For someone who edits the settings file."""
        in_file = _PASSWORD_IN_FILE if self.takes_password else _OAUTH_IN_FILE
        numbered = (f"{number}. {step}" for number, step in enumerate((*self.steps, *in_file), 1))
        return [line for text in (self.needs, *numbered, self.warning) for line in wrap(text, 110)]


PROVIDERS: dict[ProviderName, Provider] = {
    "gmail": Provider(
        domains=r"(gmail|googlemail)\.com",
        imap_host="imap.gmail.com",
        smtp_host="smtp.gmail.com",
        sends_per_day=500,
        needs="Gmail needs an app password, not the password that you sign in with.",
        steps=(
            "Turn on 2-Step Verification at https://myaccount.google.com/security",
            "Make an app password, and copy its 16 letters, at https://myaccount.google.com/apppasswords",
        ),
        warning="Changing the account's own password revokes its app passwords: make a new one then.",
        oauth={
            # Without these two parameters Google gives no refresh token, or gives one only the first time.
            "authorize_url": "https://accounts.google.com/o/oauth2/v2/auth?access_type=offline&prompt=consent",
            "token_url": "https://oauth2.googleapis.com/token",
            "scope": "https://mail.google.com/",
        },
    ),
    "fastmail": Provider(
        domains=r"fastmail\.[a-z.]{2,6}",
        imap_host="imap.fastmail.com",
        smtp_host="smtp.fastmail.com",
        needs="Fastmail needs an app password, not the password that you sign in with.",
        steps=(
            "In Fastmail, open Settings, then Privacy & Security, then app passwords.",
            "Make one that has access to IMAP and SMTP, and copy it.",
        ),
        warning="Its Basic plan will not do: that has no IMAP or SMTP.",
    ),
    "microsoft": Provider(
        domains=r"(outlook|hotmail|live|msn)\.(com?\.)?[a-z]{2,3}|.+\.onmicrosoft\.com",
        imap_host="outlook.office365.com",
        smtp_host="smtp.office365.com",
        takes_password=False,
        needs="Microsoft takes no password from a mail program: it needs OAuth2.",
        steps=(
            "At https://entra.microsoft.com, under App registrations, register an app for any kind of account,"
            " as a desktop application with the redirect address http://localhost",
            "Copy its Application (client) ID.",
            "Allow IMAP and Authenticated SMTP (SMTP AUTH) for the mailbox. SMTP AUTH is off by default.",
        ),
        warning="Registering an app needs an Azure tenant, which a personal account does not come with.",
        oauth={
            "authorize_url": "https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
            "token_url": "https://login.microsoftonline.com/common/oauth2/v2.0/token",
            "scope": "offline_access https://outlook.office.com/IMAP.AccessAsUser.All"
            " https://outlook.office.com/SMTP.Send",
        },
    ),
}


def provider_of(address: str) -> ProviderName | None:
    domain = address.partition("@")[2]
    return next((name for name, provider in PROVIDERS.items() if re.fullmatch(provider.domains, domain)), None)


GOOGLE_TESTING = 'Google ends a login after 7 days while its app is in "Testing": publish the app "In production".'

ADVICE = {
    r"\b5\.7\.139\b|SmtpClientAuthentication is disabled": (
        "Microsoft keeps SMTP AUTH off by default, even with OAuth2. Turn on Authenticated SMTP for this mailbox,"
        " and log in by [oauth], not by a password."
    ),
    r"authenticated but not connected": (
        "The login is for another account, or lacks a scope. Check user under [imap] and scope under [oauth],"
        " then run `fieldpost login` and sign in as that very mailbox."
    ),
    r"not authori[sz]ed to send from|SendAsDenied": (
        "The account may not send as the gateway's address. Add that address to the account as a sending identity"
        " or alias, or set address to the account's own."
    ),
    r"Username and Password not accepted|Application-specific password required": (
        "Gmail needs an app password, and revokes those when the account's own password changes."
        " Make a new one at https://myaccount.google.com/apppasswords, and put it in password."
    ),
    r"limit for sending|(sending|daily|24.hour) (limit|quota)|rcpts per|SubmissionQuotaExceeded": (
        "The account has sent all that it may for now. The mail is kept, and tried again."
        " Set sends_per_day under [outbound] below the provider's limit."
    ),
    r"answer/69585|message rejected|policy restrictions|spam": (
        "Our mail is being blocked, as spam or by a policy. It is kept, and tried again."
        " If this lasts, sign in to the account in a browser and look for a warning, or send through another server."
    ),
}
"""What a host should do about a server's words. The first pattern that fits decides."""
