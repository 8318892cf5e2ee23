"""The mailbox's pages. Whatever the provider, the servers that are saved are ours, on loopback."""

import httpx

from tests.support.loopback import wait_until
from tests.support.oauth_server import OAuthServer
from tests.support.setup_pages import ADDRESS


def other_provider(organiser):
    return organiser.open("/mailbox").press("Next", {"address": ADDRESS}).press("Next", {"provider": "other"})


def test_a_known_provider_shows_its_own_steps_and_servers(organiser):
    organiser.begin().press("Next", {"address": "no address"})
    assert list(organiser.errors) == ["address"] and organiser.values()["address"] == "no address"
    organiser.press("Next", {"address": " OurCampaign@Gmail.com"})
    assert organiser.page.select_one('a[href="https://myaccount.google.com/apppasswords"]')
    assert "between the quotes" not in organiser.text
    assert organiser.values()["imap-host"] == "imap.gmail.com"
    assert not list(organiser.home.iterdir())


def test_every_mistake_is_beside_its_field_and_nothing_is_saved_or_lost(organiser):
    typed = {"imap-host": "mail.club.example:993", "outbound-port": "lots", "imap-password": "hunter2", "name": "Club"}
    other_provider(organiser.begin()).press("Save and check", typed)
    assert set(organiser.errors) == {"imap-host", "outbound-host", "outbound-port"}
    assert typed.items() <= organiser.values().items()
    assert not list(organiser.home.iterdir())


def test_a_wrong_password_is_found_by_the_checks_and_a_saved_one_is_never_shown(organiser, provider):
    other_provider(organiser.begin()).press("Save and check", provider.fields | {"imap-password": "hunter2"}).wait()
    assert "2 faults to mend" in organiser.text and "password on the mailbox page" in organiser.text
    organiser.follow("Change the mailbox")
    assert "hunter2" not in organiser.response.text
    assert "All is well" in organiser.press("Save and check", {"imap-password": "secret"}).wait().text
    assert f"A mail to {ADDRESS} came back" in organiser.text
    assert (organiser.home / "fieldpost.toml").stat().st_mode & 0o077 == 0


def test_an_existing_home_keeps_its_comments_and_its_password_file(organiser, provider):
    before = f'# Ours.\naddress = "{ADDRESS}"  # since May\n\n[smtp]\nenabled = false\n\n'
    before += provider.mailbox.settings_table().replace('password = "secret"', 'password_file = "word"')
    before += f'\n[outbound]\nhost = "127.0.0.1"\nport = {provider.port}\nsecurity = "none"\n'
    (organiser.home / "fieldpost.toml").write_text(before)
    (organiser.home / "word").write_text("secret")
    organiser.begin().follow("Change the mailbox").press("Next").press("Save and check", {"name": "The Club"})
    assert "All is well" in organiser.wait().text
    assert (organiser.home / "fieldpost.toml").read_text().replace('name = "The Club"\n', "") == before
    organiser.open(f"/mailbox/login?address={ADDRESS}&provider=fastmail").press("Save and check", provider.fields)
    assert list(organiser.errors) == ["imap-password"]


def test_a_mailbox_that_needs_oauth_gives_a_link_to_sign_in_with(organiser, provider):
    with OAuthServer() as oauth:
        tables = provider.mailbox.settings_table().replace('password = "secret"\n', "") + oauth.settings_table()
        (organiser.home / "fieldpost.toml").write_text(f'address = "{ADDRESS}"\n{tables}')
        organiser.begin().press("Check everything")
        wait_until(lambda: "Sign in to the mailbox" in organiser.open("/checks/mailbox").text)
        link = organiser.page.select_one("#findings a")["href"]
        assert link.startswith(oauth.url) and organiser.page.select_one("[data-running]")
        httpx.get(link, follow_redirects=True, trust_env=False)
        organiser.wait()
    assert oauth.grants and (organiser.home / "oauth-token.json").exists()


def test_settings_that_are_not_toml_are_explained_and_left_alone(organiser):
    (organiser.home / "fieldpost.toml").write_text("address = “a@b.example”\n[imap]\npassword = hunter2\n")
    assert "line 1" in organiser.begin().text and "line 3" in organiser.text and "hunter2" not in organiser.text
