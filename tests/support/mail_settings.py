"""Settings for a test, read from a real file as a user's would be."""

from gateway.settings.loader import load_settings

ADDRESS = "orders@club.example"


def settings_in(home, text=""):
    (home / "fieldpost.toml").write_text(f'address = "{ADDRESS}"\n{text}\n', encoding="utf-8")
    return load_settings(home)
