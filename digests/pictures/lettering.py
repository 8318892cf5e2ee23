"""Text as outlines. Nothing here interprets markup, so a `$` in a name is only a dollar sign.

Joining cached glyphs is many times faster than matplotlib's Text artists, and gives exact sizes before drawing.
"""

import threading
import unicodedata
from functools import lru_cache
from pathlib import Path as FilePath

import matplotlib
import numpy as np
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import TextToPath

CAP_HEIGHT = 0.73  # of DejaVu, in ems
_BUNDLED = FilePath(matplotlib.get_data_path(), "fonts", "ttf")
_MISSING = "□"
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian and Indic scripts
_OUTLINER = TextToPath()
_FREETYPE = threading.Lock()  # a font object holds the glyph last loaded, so threads must take turns


def find_font(name: str) -> FilePath | None:
    """The font file that a family or file name stands for, or None if it cannot be used."""
    try:
        file = FilePath(name).expanduser()
        if not file.is_file():
            file = FilePath(findfont(FontProperties(family=[name]), fallback_to_default=False))
        return file if _font(str(file)).scalable else None
    except (OSError, RuntimeError, ValueError):
        return None


class Typeface:
    """One of the bundled DejaVu faces, behind the club's own font if it has one."""

    def __init__(self, bundled: str, preferred: FilePath | None = None) -> None:
        own = (preferred,) if preferred else ()
        self._files = tuple(map(str, (*own, _BUNDLED / f"{bundled}.ttf", _BUNDLED / "DejaVuSans.ttf")))

    def outline(self, text: str, size: float) -> Path:
        """From the origin, with y down. Letters start on whole pixels, so that repeats are alike and compress well."""
        glyphs, pen = [], 0.0
        for glyph, advance in self._glyphs(text):
            glyphs.append(Path(np.add(np.multiply(glyph.vertices, size), (round(pen), 0)), glyph.codes))
            pen += advance * size
        return Path.make_compound_path(*glyphs)

    def width(self, text: str, size: float) -> float:
        return size * sum(advance for _, advance in self._glyphs(text))

    def shorten(self, text: str, size: float, room: float) -> str:
        """Cut the middle out of a long name: it is often the end that tells two names apart."""
        text = tidy(text)
        if self.width(text, size) <= room:
            return text
        for kept in range(min(len(text) - 1, int(3 * room / size)), 1, -1):
            tail = text.rpartition(" ")[2]
            if len(tail) > kept // 2:
                tail = text[-(kept // 4) :] if kept >= 12 else ""
            short = f"{text[: kept - len(tail)].rstrip()}…{tail}"
            if self.width(short, size) <= room:
                return short
        return f"{text[:1]}…"

    def _glyphs(self, text: str) -> list[tuple[Path, float]]:
        text = tidy(text)
        runs = [text] if not text.isascii() and any(map(_needs_shaping, text)) else text
        return [_run(self._files, run) for run in runs]


def tidy(text: str) -> str:
    """One line, without the control characters that could reorder or hide its neighbours."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if text.isprintable():
        return text
    return "".join(letter for letter in text if letter.isprintable() or letter in _JOINERS)


def _needs_shaping(letter: str) -> bool:
    """Right-to-left letters and combining marks depend on their neighbours, so cannot be set one by one."""
    return unicodedata.bidirectional(letter) in ("R", "AL") or unicodedata.category(letter) in ("Mn", "Mc", "Cf")


@lru_cache(maxsize=16)
def _font(file: str) -> FT2Font:
    return FT2Font(file)


@lru_cache(maxsize=4096)
def _run(files: tuple[str, ...], run: str) -> tuple[Path, float]:
    """The outline and advance of a letter or a shaped run, from the first font that covers it best."""
    with _FREETYPE:
        file = max(files, key=lambda file: sum(_has(file, letter) for letter in run))
        if len(run) == 1 and not _has(file, run):
            file = files[-1]
        stand_in = _MISSING if _has(file, _MISSING) else "?"
        run = "".join(letter if _has(file, letter) else stand_in for letter in run)
        points, codes = _OUTLINER.get_text_path(FontProperties(fname=file), run, ismath=False)
        vertices = np.reshape(points, (-1, 2)) * (1, -1) / _OUTLINER.FONT_SCALE
        advance = _advance(file, run) if len(run) == 1 else vertices[:, 0].max(initial=0)
    return Path(vertices, np.array(codes, dtype=Path.code_type)), float(advance)


def _has(file: str, letter: str) -> bool:
    return bool(_font(file).get_char_index(ord(letter)))


def _advance(file: str, letter: str) -> float:
    font = _font(file)
    font.set_size(100, 72)
    return float(font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100)
