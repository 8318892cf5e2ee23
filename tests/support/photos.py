"""Pictures as phones and logos make them."""

import random
from io import BytesIO

from PIL import Image, ImageDraw


def encoded(image, format="JPEG", **options):
    file = BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def photo(seed=0, size=(1600, 1200), *, is_sideways=False):
    """Red on the left as it is stored, which is the top if it is sideways. It says where it was taken."""
    image = Image.new("RGB", size, (0, seed % 200, 255))
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    exif = Image.Exif()
    exif[0x010F], exif[0x0112] = "SecretCam", 6 if is_sideways else 1
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)
    return encoded(image, exif=exif, comment=b"SecretNote", xmp=b"<x>SecretXmp</x>")


def noise(seed=0, size=(1300, 1000)):
    """As hard to compress as a photo can be."""
    return encoded(Image.frombytes("RGB", size, random.Random(seed).randbytes(size[0] * size[1] * 3)))


def logo(size=(200, 200), colour="#ff00aa"):
    image = Image.new("RGBA", size)
    ImageDraw.Draw(image).polygon([(size[0] // 2, 0), size, (0, size[1])], fill=colour)
    return encoded(image, "PNG")


def opened(content):
    return Image.open(BytesIO(content))


def small_png(seed):
    """A real picture that costs nothing to make, and differs with its seed."""
    return encoded(Image.new("RGB", (8, 8), tuple((seed % 2**24).to_bytes(3))), "PNG")
