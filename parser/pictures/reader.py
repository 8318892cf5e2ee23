"""Telling a mail's photos from its decorations, and making them fit to publish. Importing this loads Pillow."""

import re
import warnings
from collections.abc import Sequence
from io import BytesIO

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from parser.mail.model import PictureFile
from parser.pictures.model import Picture, PictureLimits

PHOTO_SIDE = 1200
PHOTO_BYTES = 90_000  # two fit a post on SMF, whose limits are the tightest
EMBLEM_SIDE = 128

_QUALITIES = (82, 65, 50)
_SHRINK = 0.85
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_MOST_LOOKED_AT = 30
_DECORATION_BYTES = 100_000
_LOGO_NAME = re.compile(r"logo|signature|banner|icon|^outlook-", re.IGNORECASE)
_OUR_OWN = re.compile(r"-(?:map|scores)\.png$|^honour-\w+\.png$|-photo-\d+\.jpg$")
_LARGEST_LOGO = {"attached": 0, "inline": 300, "signature": 600}  # its longer side. A phone's smallest photo has 320
_BANNER_SHAPE, _TALLEST_BANNER = 2.5, 400


def read_pictures(files: Sequence[PictureFile], limits: PictureLimits) -> list[Picture]:
    """Never raises. What a quoted mail or a signature brings along is left out."""
    own = [file for file in files if file.place == "attached" or not _is_quoted(file)]
    pictures: list[Picture] = []
    for file in list({file.content: file for file in own}.values())[:_MOST_LOOKED_AT]:
        is_full = sum(bool(one.photo) for one in pictures) >= limits.count
        picture = _read(file, limits, is_full=is_full)
        is_decoration = picture.problem and file.place != "attached" and len(file.content) < _DECORATION_BYTES
        if not ((is_decoration and picture.problem != "count") or (picture.is_logo and file.place == "signature")):
            pictures.append(picture)
    return pictures


def _is_quoted(file: PictureFile) -> bool:
    return file.place == "quote" or _OUR_OWN.search(file.name) is not None


def _read(file: PictureFile, limits: PictureLimits, *, is_full: bool) -> Picture:
    if len(file.content) > limits.bytes:
        return Picture(file.name, problem="bytes")
    try:
        with warnings.catch_warnings(action="ignore"), _open(file.content) as image:
            if image.width * image.height > limits.pixels:
                return Picture(file.name, problem="pixels")
            is_logo = _is_logo(file, *sorted(image.size))
            if is_full and not is_logo:
                return Picture(file.name, problem="count")
            small = _upright_and_small(image)
    except UnidentifiedImageError:
        return Picture(file.name, problem="format")
    except ImportError:
        return Picture(file.name, problem="heic")
    except Image.DecompressionBombError:
        return Picture(file.name, problem="pixels")
    except Exception:  # each decoder has its own ways to fail
        return Picture(file.name, problem="damaged")
    return Picture(file.name, b"" if is_logo else _photo(small), _emblem(small), is_logo=is_logo)


def _open(content: bytes) -> Image.Image:
    """By what it is, whatever it is called. No other decoder is ever given what someone has sent."""
    if content[4:8] == b"ftyp" and content[8:12] in _HEIF_BRANDS:
        from pi_heif import register_heif_opener

        register_heif_opener(thumbnails=False)
        return Image.open(BytesIO(content), formats=["HEIF"])
    return Image.open(BytesIO(content), formats=["JPEG", "PNG"])


def _is_logo(file: PictureFile, shorter: int, longer: int) -> bool:
    is_banner = file.place != "attached" and shorter <= _TALLEST_BANNER and longer >= shorter * _BANNER_SHAPE
    return is_banner or longer <= _LARGEST_LOGO["signature" if _LOGO_NAME.search(file.name) else file.place]


def _upright_and_small(image: Image.Image) -> Image.Image:
    image.draft(None, (PHOTO_SIDE, PHOTO_SIDE))  # a JPEG is then decoded at a fraction of its size
    if image.mode.startswith("I"):  # 16 bits of grey, which would be clipped to white
        image = image.point(lambda value: value / 256)
    if image.mode not in ("RGB", "RGBA"):
        image = image.convert("RGBA")
    image.thumbnail((PHOTO_SIDE, PHOTO_SIDE))
    return ImageOps.exif_transpose(image).convert("RGBA")


def _on_plate(image: Image.Image, size: tuple[int, int], colour: str) -> Image.Image:
    """A new picture, and so one with no metadata."""
    plate = Image.new("RGB", size, colour)
    plate.paste(image, ((size[0] - image.width) // 2, (size[1] - image.height) // 2), image)
    return plate


def _photo(image: Image.Image) -> bytes:
    photo = _on_plate(image, image.size, "white")
    while True:
        for quality in _QUALITIES:
            file = BytesIO()
            photo.save(file, "JPEG", quality=quality, optimize=True)
            if file.tell() <= PHOTO_BYTES:
                return file.getvalue()
        photo = ImageOps.scale(photo, _SHRINK)


def _emblem(image: Image.Image) -> bytes:
    """It will be cut round. So a cut-out is set within the circle, on a plate that it shows against."""
    square, alpha = (EMBLEM_SIDE, EMBLEM_SIDE), image.getchannel("A")
    if alpha.getextrema()[0] == 255 or alpha.getbbox() is None:
        emblem = _on_plate(ImageOps.fit(image, square), square, "white")
    else:
        is_light = ImageStat.Stat(image.convert("L"), alpha).mean[0] > 170
        shape, side = image.crop(alpha.getbbox()), round(EMBLEM_SIDE * 0.76)
        shape = ImageOps.scale(shape, side / max(shape.size)) if min(shape.size) * side >= max(shape.size) else shape
        emblem = _on_plate(shape, square, "#10100e" if is_light else "white")
    file = BytesIO()
    emblem.save(file, "PNG", optimize=True)
    return file.getvalue()
