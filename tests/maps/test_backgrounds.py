"""A campaign's `background`: where its picture may come from, and that a copy is kept."""

from email import message_from_bytes, policy
from io import BytesIO

import pytest
from click.testing import CliRunner
from PIL import Image

from digests.scenes import scene_of
from gateway.cli import cli
from gateway.publishing.digests import picture_cache
from gateway.service.host_files import create_from_file, update_from_file
from parser.toml_files import FileMistake
from tests.support.club import CAMPAIGNS, compose
from tests.support.photos import encoded

FORD = (CAMPAIGNS / "ford.toml").read_text()


def png(colour, size=(400, 300)):
    return encoded(Image.new("RGB", size, colour), "PNG")


def ford_over(name):
    return f"background = '{name}'\n{FORD}".encode()


def colour_behind(club):
    """Of the picture that the map would be drawn over, roughly."""
    scene = scene_of(club.campaign, [], "")
    if scene.background is None:
        return None
    picture = Image.open(BytesIO(picture_cache(club.app, "scifi").style_for([scene]).backgrounds[scene.background]))
    return ("red", "green", "blue")[max(range(3), key=picture.getpixel((0, 0)).__getitem__)]


def console(club, *words):
    result = CliRunner().invoke(
        cli, ["--home", str(club.home), "--now", club.now.isoformat(), "campaign", *map(str, words)]
    )
    return str(result.exception or "")


def test_the_picture_is_copied_in_and_an_update_keeps_replaces_or_removes_it(club, tmp_path):
    file, picture = tmp_path / "ford.toml", tmp_path / "Our Map.png"
    file.write_bytes(ford_over("Our Map.png"))

    def updated(preview=False):
        update_from_file(club.app, file, preview=preview)
        return colour_behind(club)

    with pytest.raises(FileMistake, match="there is no picture at"):
        create_from_file(club.app, file)
    picture.write_bytes(png("red"))
    club.slug = create_from_file(club.app, file).slug
    picture.unlink()
    assert updated() == "red"
    picture.write_bytes(png("blue"))
    assert (updated(preview=True), updated()) == ("red", "blue")
    file.write_text(FORD)
    assert updated() is None


@pytest.mark.parametrize(
    ("content", "problem"),
    [(b"GIF89a", "is not a PNG, JPEG or HEIC"), (png("red")[:200], "is damaged"), (png("red", (900, 900)), "pixels")],
    ids=["another format", "cut short", "too large"],
)
def test_a_picture_that_cannot_be_used_is_refused_with_the_reason(make_club, tmp_path, content, problem):
    club = make_club("[limits]\nphoto_pixels = 500000")
    (tmp_path / "ford.toml").write_bytes(ford_over("map.png"))
    (tmp_path / "map.png").write_bytes(content)
    assert problem in console(club, "check", tmp_path / "ford.toml")


def test_check_tells_of_the_picture_with_other_mistakes_and_never_draws_over_it(club, tmp_path):
    (tmp_path / "ford.toml").write_bytes(ford_over("ford.png").replace(b"Europe/London", b"UK"))
    told = console(club, "check", tmp_path / "ford.toml")
    assert "timezone" in told and "there is no picture at" in told
    (tmp_path / "ford.toml").write_bytes(ford_over("ford.png"))
    (tmp_path / "ford.png").write_bytes(png("#00c000"))
    assert console(club, "check", tmp_path / "ford.toml") == ""
    assert (tmp_path / "ford.png").read_bytes() == png("#00c000")
    drawn = Image.open(tmp_path / "ford-preview.png").convert("RGB")
    red, green, blue = max(drawn.getcolors())[1]
    assert green > 4 * max(red, blue)


def test_a_mailed_file_can_name_only_an_attachment(club, tmp_path, monkeypatch):
    club.create()
    monkeypatch.chdir(club.home)
    (club.home / "private.png").write_bytes(png("red"))
    for name in (club.home / "private.png", "private.png", f"../{club.home.name}/private.png"):
        answer = club.reply("ref", "update campaign", files={"ford.toml": ford_over(name)})
        assert 'no picture named "private.png" is attached' in " ".join(answer.text.split())
    assert colour_behind(club) is None


def test_a_creator_mails_the_picture_inline_and_need_not_send_it_again(make_club):
    club = make_club('creators = ["sam@club.example"]')
    club.slug, files = "ford", {"ford.toml": ford_over(r"C:\Club\Ford-Map.png")}
    mail = message_from_bytes(compose("sam@club.example", "create campaign", files=files), policy=policy.SMTP)
    mail.add_attachment(png("green"), "image", "png", filename="ford-map.png", disposition="inline")
    club.deliver(mail.as_bytes())
    assert "photo" not in club.reply("sam@club.example", "confirm").text
    assert colour_behind(club) == "green"
    club.reply("sam@club.example", "update campaign", files={"ford.toml": files["ford.toml"].replace(b"= 14", b"= 9")})
    assert (club.campaign.setup.settings.battle_days, colour_behind(club)) == (9, "green")


def test_a_new_picture_waits_with_the_changes_that_must_be_confirmed(club):
    club.create()
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start")
    files = {"map.png": png("blue"), "ford.toml": ford_over("map.png").replace(b"= 14", b"= 9")}
    club.reply("ref", "update campaign", files=files)
    assert colour_behind(club) is None
    club.reply("ref", "yes")
    assert colour_behind(club) == "blue"
