"""One document as its difference from another. It works on bytes, so it knows nothing of formats or rule sets.

A difference is a CRC-32 and then a MessagePack list, which is deflated if it is long. An item of the list is either
bytes to add, or the start and length of a run to copy from the base. Homes hold these, so `restored` never changes.
"""

import zlib

import msgspec

_ANCHOR = 24  # so many bytes must be found in the base before a run is copied
_NEARBY = 512
_WORTH_DEFLATING = 200
_DEFLATED = b"x"  # how zlib's output begins, and no MessagePack list does
_PIECES = msgspec.msgpack.Decoder(list[bytes | tuple[int, int]])


def difference(base: bytes, wanted: bytes) -> bytes:
    """Python takes a step for each change, and C does all the comparing, so this costs less than compressing."""
    pieces: list[bytes | tuple[int, int]] = []
    view = memoryview(wanted)
    done = place = near = 0
    while place < len(wanted):
        start = _find(base, wanted[place : place + _ANCHOR], near)
        if start < 0:
            place += 3 + (place - done) // 4  # ever faster through a long new passage
            continue
        while place > done and start > 0 and base[start - 1] == wanted[place - 1]:
            start, place = start - 1, place - 1
        length = _shared_length(base, start, view[place:])
        pieces += [wanted[done:place], (start, length)]
        done = place = place + length
        near = start + length
    packed = msgspec.msgpack.encode([piece for piece in (*pieces, wanted[done:]) if piece])
    body = zlib.compress(packed, 1) if len(packed) > _WORTH_DEFLATING else packed
    return zlib.crc32(body).to_bytes(4) + body


def restored(base: bytes, difference: bytes) -> bytes:
    body = difference[4:]
    if zlib.crc32(body).to_bytes(4) != difference[:4]:
        raise ValueError("The difference is damaged")
    pieces = _PIECES.decode(zlib.decompress(body) if body.startswith(_DEFLATED) else body)
    return b"".join(piece if isinstance(piece, bytes) else base[piece[0] : piece[0] + piece[1]] for piece in pieces)


def _find(base: bytes, anchor: bytes, near: int) -> int:
    """Armies are much alike, so the place where the last run ended is the likeliest."""
    start = base.find(anchor, near, near + _NEARBY)
    return start if start >= 0 else base.find(anchor)


def _shared_length(base: bytes, start: int, rest: memoryview) -> int:
    same, most = 0, len(rest)
    while same < most:
        middle = (same + most + 1) // 2
        if base.startswith(rest[same:middle], start + same):
            same = middle
        else:
            most = middle - 1
    return same
