import re
from pathlib import Path

import pytest
from msgspec import inspect
from sqlalchemy import make_url

from gateway.errors import UserError
from gateway.settings.loader import load_settings
from gateway.settings.model import Settings
from gateway.settings.starter import write_starter
from parser.toml_files import FileMistake
from tests.support.mail_settings import settings_in

REFERENCE = Path(__file__).parents[2] / "docs" / "settings.md"
DISCOURSE = '[[forums]]\nkind = "discourse"\ncampaign = "ford"\nurl = "https://forum.example"\nusername = "bot"\n'


def test_the_address_is_the_only_key_that_is_needed(tmp_path):
    (tmp_path / "fieldpost.toml").write_text('address = "Orders@Club.Example"')
    settings = load_settings(tmp_path)
    assert (settings.address, settings.domain) == ("orders@club.example", "club.example")
    assert (settings.smtp.host, settings.imap, settings.outbound) == ("127.0.0.1", None, None)


def test_a_folder_that_is_no_home_says_to_run_init(tmp_path):
    with pytest.raises(UserError, match="fieldpost init"):
        load_settings(tmp_path)


def test_our_address_is_known_in_any_case_and_with_any_tag():
    settings = Settings("orders@club.example")
    assert settings.is_ours("ORDERS+k3y@Club.example")
    others = ["orders@club.example.org", "orders2@club.example", "x+orders@club.example", "orders", ""]
    assert not any(map(settings.is_ours, others))


def test_paths_are_taken_from_the_home(tmp_path):
    settings = settings_in(tmp_path, 'font = "club.ttf"\n[board]\nfolder = "www"')
    assert (settings.font, settings.board.folder) == (str(tmp_path / "club.ttf"), str(tmp_path / "www"))
    assert make_url(settings.database).database == str(tmp_path / "fieldpost.db")


def test_outbound_borrows_the_imap_login_unless_it_has_its_own(tmp_path):
    tables = '[imap]\nhost = "i.example"\npassword = "one"\n[outbound]\nhost = "s.example"\n'
    borrowed = settings_in(tmp_path, tables).outbound
    own = settings_in(tmp_path, tables + 'user = "me"\npassword = "two"').outbound
    assert (borrowed.user, borrowed.password) == ("orders@club.example", "one")
    assert (own.user, own.password) == ("me", "two")


@pytest.mark.parametrize(
    ("given", "expected"),
    [("port = 465", (465, "tls")), ('security = "tls"', (465, "tls")), ("port = 25", (25, "starttls"))],
)
def test_port_and_security_imply_each_other_but_never_no_encryption(tmp_path, given, expected):
    outbound = settings_in(tmp_path, f'[outbound]\nhost = "s.example"\n{given}').outbound
    assert (outbound.port, outbound.security) == expected


def test_secrets_come_from_the_environment_or_a_file_and_are_never_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("MAIL_PASSWORD", "hunter2")
    (tmp_path / "key.txt").write_text("hunter3\r\n", encoding="utf-16")
    settings = settings_in(
        tmp_path,
        'database = "postgresql://me:hunter4@db.example/club"\n'
        f'[imap]\nhost = "i.example"\npassword_env = "MAIL_PASSWORD"\n'
        f'{DISCOURSE}topic_id = 7\napi_key_file = "key.txt"',
    )
    assert (settings.imap.password, settings.forums[0].api_key) == ("hunter2", "hunter3")
    assert "i.example" in repr(settings)
    assert "hunter" not in repr(settings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[imap]\nhost = "i"\npassword_env = "FIELDPOST_UNSET"', "imap.password_env: The environment variable"),
        ('[imap]\nhost = "i"\npassword_file = "gone"', "imap.password_file: Cannot read"),
        ('[imap]\nhost = "i"\npassword = "a"\npassword_env = "PATH"', "Give only one of password,"),
        ('[imap]\nhost = "i"\nsecurity = "ssl"', 'imap.security: "ssl" is not a choice here. Use one of: none, s'),
        ('[imap]\nhost = "i.example:993"', "imap: host must be only the server's name"),
        ("imap = 3", "imap: It must be a table"),
        ("[smpt]\nport = 25", 'smpt: There is no such key. Did you mean "smtp"?'),
        ("[smtp]\nport = 70000", "smtp.port: It must be at most 65535"),
        ('creators = ["Ann <ann@club.example>"]', "creators must be a bare mail address"),
        ('database = "club.db"', "database must be like"),
        ('[dkim]\nselector = "s"', "dkim: Signing needs both"),
        ("[oauth]", "oauth: Add provider"),
        ('[[forums]]\nkind = "discorde"', 'forums (entry 1).kind: "discorde" is not a choice here. Did you mean "d'),
        ('[[forums]]\ncampaign = "ford"', 'Add it: kind = "discord" or "discourse"'),
        (DISCOURSE + 'api_key = "k"', "forums (entry 1): Give either topic_id"),
        (DISCOURSE + 'api_key = "k"\ntopic = 1', 'Did you mean "topic_id"?'),
        ("[post_limits]\nsmf = 20", "post_limits.smf: It must be at least 500"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(tmp_path, text, message):
    with pytest.raises(FileMistake, match=rf"^fieldpost\.toml: .*{re.escape(message)}"):
        settings_in(tmp_path, text)


@pytest.mark.parametrize(
    ("address", "provider", "host", "advice", "sends"),
    [
        ("ref@gmail.com", None, "imap.gmail.com", "app password", 500),
        ("ref@club.example", "Gmail", "imap.gmail.com", "app password", 500),
        ("ref@fastmail.fm", None, "imap.fastmail.com", "app password", None),
        ("ref@Hotmail.co.uk", None, "outlook.office365.com", "fieldpost login", None),
    ],
)
def test_a_starter_for_a_known_provider_loads_before_its_login_is_filled_in(
    tmp_path, address, provider, host, advice, sends
):
    assert advice in write_starter(tmp_path, address, provider)
    settings = load_settings(tmp_path)
    assert (settings.imap.host, settings.outbound.sends_per_day) == (host, sends)
    assert settings.outbound.user == address.lower()


def test_a_plain_starter_sends_nothing_until_its_examples_are_uncommented(tmp_path):
    home = tmp_path / "new" / "home"
    write_starter(home, "orders@club.example")
    assert load_settings(home).outbound is None
    file = home / "fieldpost.toml"
    file.write_text(re.sub(r"(?m)^# (?=\[|\w+ = )", "", file.read_text()))
    assert load_settings(home).outbound.host == "smtp.example"


def test_a_starter_is_private_and_never_overwrites(tmp_path):
    write_starter(tmp_path, "orders@club.example")
    assert (tmp_path / "fieldpost.toml").stat().st_mode & 0o777 == 0o600
    with pytest.raises(UserError, match="already exists"):
        write_starter(tmp_path, "other@club.example")
    assert load_settings(tmp_path).address == "orders@club.example"


@pytest.mark.parametrize(("address", "provider"), [('a"b@club.example', None), ("club", None), ("a@b.example", "aol")])
def test_a_bad_address_or_provider_writes_nothing(tmp_path, address, provider):
    with pytest.raises(UserError):
        write_starter(tmp_path, address, provider)
    assert not list(tmp_path.iterdir())


def keys_of(kind):
    for field in getattr(kind, "fields", ()):
        yield field.name
        yield from keys_of(field.type)
    for inner in kind.types if isinstance(kind, inspect.UnionType) else ():
        yield from keys_of(inner)
    if isinstance(kind, inspect.ListType):
        yield from keys_of(kind.item_type)


def test_the_reference_names_every_key():
    keys = set(keys_of(inspect.type_info(Settings)))
    assert {"address", "poll_seconds", "topic_id"} <= keys
    assert keys - set(re.findall(r"`\[*(\w+)\]*`", REFERENCE.read_text(encoding="utf-8"))) == set()
