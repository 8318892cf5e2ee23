from contextlib import closing

import httpx
import pytest

from gateway.channels.mail.transports.oauth import access_token, authorize
from gateway.channels.mail.transports.outbound import check_smtp_login, open_transport
from gateway.channels.mail.transports.poller import check_imap_login
from gateway.channels.mail.transports.refusals import SendFailure
from gateway.errors import UserError
from gateway.settings.loader import load_settings
from gateway.settings.model import TOKEN_FILE
from gateway.settings.starter import write_starter
from tests.support.imap_servers import Dovecot, has_dovecot
from tests.support.mail_settings import settings_in
from tests.support.oauth_server import OAuthServer
from tests.support.smtp_sink import SmtpSink


@pytest.fixture
def provider():
    with OAuthServer() as provider:
        yield provider


def with_token(home, provider, mail_table=""):
    passwordless = mail_table.replace("password =", "# password =")
    return settings_in(home, f'{passwordless}{provider.settings_table()}refresh_token = "{provider.refresh_token}"')


def browse(shown):
    assert "close this page" in httpx.get(shown.split()[-1], follow_redirects=True).text


def test_login_gets_a_first_token_and_keeps_it_private(tmp_path, provider):
    settings = settings_in(tmp_path, provider.settings_table())
    with pytest.raises(UserError, match="fieldpost login"):
        access_token(settings.oauth, tmp_path)
    authorize(settings, tmp_path, browse)
    assert (access_token(settings.oauth, tmp_path), provider.grants) == ("secret", 1)
    assert (tmp_path / TOKEN_FILE).stat().st_mode & 0o777 == 0o600


def test_login_waits_past_an_answer_that_belongs_to_another_login(tmp_path, provider):
    def browse_an_old_tab_first(shown):
        back = httpx.URL(shown.split()[-1]).params["redirect_uri"].replace("localhost", "127.0.0.1")
        assert httpx.get(f"{back}/?code=old&state=old").status_code == 400
        browse(shown)

    authorize(settings_in(tmp_path, provider.settings_table()), tmp_path, browse_an_old_tab_first)
    assert provider.grants == 1


def test_declining_in_the_browser_is_reported(tmp_path, provider):
    provider.consents = False
    with pytest.raises(UserError, match="Access was not given: access_denied"):
        authorize(settings_in(tmp_path, provider.settings_table()), tmp_path, browse)
    assert not (tmp_path / TOKEN_FILE).exists()


def test_login_says_what_the_settings_lack(tmp_path):
    write_starter(tmp_path, "ref@outlook.com")
    with pytest.raises(UserError, match="Fill in client_id"):
        authorize(load_settings(tmp_path), tmp_path, pytest.fail)
    with pytest.raises(UserError, match=r"no \[oauth\] table"):
        authorize(settings_in(tmp_path), tmp_path, pytest.fail)


def test_an_expired_token_is_refreshed_with_the_rotated_refresh_token(tmp_path, provider):
    provider.expires_in = "1"  # some providers send it as text
    oauth = with_token(tmp_path, provider).oauth
    assert access_token(oauth, tmp_path) == "secret"
    provider.access_token = "newer"
    assert access_token(oauth, tmp_path) == "newer"


def test_a_new_refresh_token_in_the_settings_replaces_the_kept_one(tmp_path, provider):
    access_token(with_token(tmp_path, provider).oauth, tmp_path)
    provider.access_token, provider.refresh_token = "other", "from-elsewhere"
    assert access_token(with_token(tmp_path, provider).oauth, tmp_path) == "other"


def test_an_outage_is_told_apart_from_a_revoked_grant(tmp_path, provider):
    oauth = with_token(tmp_path, provider).oauth
    provider.is_down = True
    with pytest.raises(UserError, match="HTTP 503"):
        access_token(oauth, tmp_path)
    provider.is_down, provider.refresh_token = False, "revoked"
    with pytest.raises(UserError, match=r"Expired or revoked\.\nRun `fieldpost login` again"):
        access_token(oauth, tmp_path)


def test_smtp_replaces_a_token_that_the_server_no_longer_takes(tmp_path, provider):
    with SmtpSink("starttls", ("game", "secret")) as sink:
        settings = with_token(tmp_path, provider, sink.settings_table())
        check_smtp_login(settings, tmp_path)
        sink.login = ("game", "newer")
        with closing(open_transport(settings, tmp_path)) as transport:
            with pytest.raises(SendFailure, match="fieldpost login") as refused:
                transport.send(b"Subject: a\r\n\r\n", "ann@players.example")
            provider.access_token = "newer"
            transport.send(b"Subject: b\r\n\r\n", "ann@players.example")
    assert refused.value.kind == "server"
    assert [mail.message["Subject"] for mail in sink.messages] == ["b"]


@pytest.mark.skipif(not has_dovecot(), reason="pymap has no XOAUTH2")
def test_imap_replaces_a_token_that_the_server_no_longer_takes(tmp_path, provider):
    with Dovecot() as server:
        settings = with_token(tmp_path, provider, server.settings_table("tls"))
        provider.access_token = "withdrawn"
        access_token(settings.oauth, tmp_path)
        provider.access_token = server.password
        check_imap_login(settings, tmp_path)
    assert provider.grants == 2
