"""How the time and memory to read a mail grow with its size, and how quickly a limit refuses one."""

import timeit
import tracemalloc
from collections.abc import Callable

from parser.mail.reader import read_mail

HEAD = (
    "From: Ann <ann@players.example>\nTo: orders@club.example\nSubject: Re: Battle 3\n"
    "Date: Mon, 4 Jan 2027 10:00:00 +0000\nMessage-ID: <1@players.example>\nIn-Reply-To: <3@club.example>\n"
)
ORDER = "move First Spear to Karsk"
WROTE = "On Mon, 4 Jan 2027 at 09:15, Fieldpost <orders@club.example> wrote:"
QUOTED = "Battle 3 at the Ford awaits your answer by Friday."


def mail(body: str, content_type: str = "text/plain") -> bytes:
    return f"{HEAD}Content-Type: {content_type}; charset=utf-8\n\n{body}".replace("\n", "\r\n").encode()


def plain(scale: int) -> bytes:
    return mail(f"{ORDER}\n" * 3 * scale + f"\n{WROTE}\n" + f"> {QUOTED}\n" * 11 * scale)


def html(scale: int) -> bytes:
    typed = f'<div dir="ltr">{ORDER}</div>' * 3 * scale
    quoted = f'<p style="margin:0"><b>{QUOTED}</b></p>' * 100 * scale
    return mail(f'{typed}<blockquote type="cite">{quoted}</blockquote>', "text/html")


SHAPES: dict[str, Callable[[int], bytes]] = {
    "plain": plain,
    "HTML": html,
    "deep quoting, plain": lambda scale: mail(f"{'> ' * 50 * scale}{QUOTED}\n" * 100),
    "deep quoting, HTML": lambda scale: mail(f"<blockquote>{QUOTED}" * 200 * scale, "text/html"),
    "one very long line": lambda scale: mail(f"{ORDER}: " * 4000 * scale),
    "unclosed tags": lambda scale: mail('<a href="x ' * 1000 * scale, "text/html"),
}


def refused() -> dict[str, bytes]:
    levels = "".join(f"--{n}x\nContent-Type: multipart/mixed; boundary={n + 1}x\n\n" for n in range(10_000))
    return {
        "refused: size": mail("x" * 26 * 1024 * 1024),
        "refused: depth": mail(levels, "multipart/mixed; boundary=0x"),
        "refused: parts": mail("--x\n\npart\n" * 100_000, "multipart/mixed; boundary=x"),
    }


def measure(name: str, raw: bytes) -> str:
    runs = max(1, 100_000 // len(raw))
    seconds = min(timeit.repeat(lambda: read_mail(raw), number=runs, repeat=7)) / runs
    tracemalloc.start()
    read_mail(raw)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{name:<26}{len(raw) / 1024:>10.1f}{seconds * 1000:>10.3f}{peak / 1024:>10.0f}"


def main() -> None:
    print(f"{'mail':<26}{'KB':>10}{'ms':>10}{'peak KB':>10}")
    for name, build in SHAPES.items():
        print(measure(name, build(1)))
        print(measure("  ten times that", build(10)))
    for name, raw in refused().items():
        print(measure(name, raw))


if __name__ == "__main__":
    main()
