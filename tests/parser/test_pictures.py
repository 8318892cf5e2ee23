import sys
from email.message import EmailMessage
from pathlib import Path

import pytest
from PIL import Image

from parser.mail.model import PictureFile
from parser.mail.reader import read_mail
from parser.pictures.model import PictureLimits
from parser.pictures.reader import PHOTO_BYTES, read_pictures
from tests.support.photos import encoded, logo, noise, opened, photo

HEIC = Path(__file__).with_name("sideways.heic").read_bytes()


def read(content, **limits):
    (picture,) = read_pictures([PictureFile("IMG_1.jpg", content, "attached")], PictureLimits(**limits))
    return picture


# Where its library cannot be installed there is nothing to try.
@pytest.mark.parametrize("content", [photo(is_sideways=True), *[HEIC] * (sys.version_info < (3, 15))], ids=len)
def test_a_photo_is_turned_upright_scaled_down_and_stripped(content):
    kept = read(content).photo
    image = opened(kept)
    assert (image.format, image.size) == ("JPEG", (900, 1200))
    assert image.getpixel((450, 100))[0] > 200 > image.getpixel((450, 1100))[0]
    assert b"Secret" in content and b"Secret" not in kept and not image.getexif()


def test_the_busiest_photo_fits_the_limit_of_bytes():
    assert 30_000 < len(read(noise()).photo) <= PHOTO_BYTES


@pytest.mark.parametrize(
    ("mode", "format"), [*((mode, "PNG") for mode in ("1", "L", "LA", "P", "I;16")), ("CMYK", "JPEG")]
)
def test_every_colour_mode_is_read(mode, format):
    picture = read(encoded(Image.new(mode, (500, 400)), format))
    assert (opened(picture.photo).size, opened(picture.emblem).size) == ((500, 400), (128, 128))


@pytest.mark.parametrize(
    ("content", "limits", "problem"),
    [
        (encoded(Image.new("RGB", (500, 500)), "GIF"), {}, "format"),
        (b"<svg/>", {}, "format"),
        (noise()[:50_000], {}, "damaged"),
        (photo(), {"bytes": 1000}, "bytes"),
        (photo(), {"pixels": 1_000_000}, "pixels"),
        (encoded(Image.new("1", (14_000, 14_000)), "PNG"), {}, "pixels"),
        (photo(), {"count": 0}, "count"),
    ],
    ids=range(7),
)
def test_what_cannot_be_kept_says_why(content, limits, problem):
    picture = read(content, **limits)
    assert (picture.problem, picture.photo, picture.emblem) == (problem, b"", b"")


def photos_in(html, **inline):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ann@players.example", "Re: Battle 1"
    mail.set_content("I won")
    mail.add_alternative(html, subtype="html")
    for name, content in inline.items():
        mail.get_payload()[1].add_related(content, "image", "png", cid=f"<{name}@x>", filename=f"{name}.png")
    return [one.name for one in read_pictures(read_mail(mail.as_bytes()).pictures, PictureLimits()) if one.photo]


@pytest.mark.parametrize(
    ("around", "other"),
    [
        ('<div class="gmail_signature">Ann{}</div>', logo((500, 500))),
        ("<p>-- </p><p>Ann, Oake and Sons</p><p>{}</p>", logo((500, 400))),
        ("<p>Ann</p>{}", logo((180, 180))),
        ("<p>Ann</p>{}", logo((900, 200))),
        ("<blockquote>Earlier{}</blockquote>", photo(2)),
        (
            "<p>From: Bo &lt;bo@x.example&gt;<br>Sent: 4 January 2027<br>To: Ann<br>Subject: Hi</p><p>Look</p>{}",
            photo(2),
        ),
    ],
    ids=range(6),
)
def test_logos_and_quoted_pictures_are_no_photos(around, other):
    html = '<p>I won</p><img src="cid:table@x">' + around.format('<img src="cid:other@x">')
    assert photos_in(html, table=photo(), other=other) == ["table.png"]


def test_a_photo_that_a_phone_puts_in_its_signature_is_kept():
    html = '<p>I won</p><div id="AppleMailSignature"><img src="cid:table@x">Sent from my iPhone</div>'
    assert photos_in(html, table=photo()) == ["table.png"]


def test_without_the_heic_library_such_a_photo_is_refused_by_name(monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    assert read(HEIC).problem == "heic"
