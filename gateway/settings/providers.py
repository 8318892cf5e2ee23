"""What we know of the mail providers that referees use."""

from typing import Literal

from msgspec import Struct, field

ProviderName = Literal["gmail", "fastmail", "microsoft"]


class Provider(Struct, frozen=True):
    domains: str  # a pattern
    imap_host: str
    smtp_host: str
    login_steps: tuple[str, ...]
    takes_password: bool = True
    sends_per_day: int | None = None
    oauth: dict[str, str] = field(default_factory=dict)


PROVIDERS: dict[ProviderName, Provider] = {
    "gmail": Provider(
        domains=r"(gmail|googlemail)\.com",
        imap_host="imap.gmail.com",
        smtp_host="smtp.gmail.com",
        sends_per_day=500,
        login_steps=(
            "Gmail needs an app password, not the password that you sign in with.",
            "1. Turn on 2-Step Verification at https://myaccount.google.com/security",
            "2. Make an app password at https://myaccount.google.com/apppasswords",
            "3. Put it between the quotes of password, under [imap].",
        ),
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
        login_steps=(
            "Fastmail needs an app password, not the password that you sign in with.",
            "1. In Fastmail, open Settings, then Privacy & Security, then app passwords.",
            "2. Make one that has access to IMAP and SMTP.",
            "3. Put it between the quotes of password, under [imap].",
        ),
    ),
    "microsoft": Provider(
        domains=r"(outlook|hotmail|live|msn)\.(com?\.)?[a-z]{2,3}|.+\.onmicrosoft\.com",
        imap_host="outlook.office365.com",
        smtp_host="smtp.office365.com",
        takes_password=False,
        login_steps=(
            "Microsoft takes no password from a mail program: it needs OAuth2.",
            "1. At https://entra.microsoft.com, under App registrations, register an app for any kind of account,",
            "   as a desktop application with the redirect address http://localhost",
            "2. Put its Application (client) ID between the quotes of client_id, under [oauth].",
            "3. Allow IMAP in the mailbox's own settings, and run `fieldpost login`.",
        ),
        oauth={
            "authorize_url": "https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
            "token_url": "https://login.microsoftonline.com/common/oauth2/v2.0/token",
            "scope": "offline_access https://outlook.office.com/IMAP.AccessAsUser.All"
            " https://outlook.office.com/SMTP.Send",
        },
    ),
}
