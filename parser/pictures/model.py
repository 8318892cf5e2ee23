"""What a picture that was sent comes to. This loads no imaging library."""

from typing import Literal

from msgspec import Struct

Problem = Literal["format", "heic", "damaged", "bytes", "pixels", "count"]


class PictureLimits(Struct, frozen=True):
    """Of what is taken in."""

    count: int = 6
    bytes: int = 15 * 1024 * 1024
    pixels: int = 50_000_000


class Picture(Struct, frozen=True, omit_defaults=True):
    """Upright, small and without metadata, in both the forms that an order may ask for; or else why it is not."""

    name: str  # as it was sent
    photo: bytes = b""  # a JPEG
    emblem: bytes = b""  # a square PNG
    problem: Problem | None = None
    is_logo: bool = False  # so it is no photo, though it may be meant as an emblem
