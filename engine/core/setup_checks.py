"""Checks of a campaign file that any rule set may need."""

from collections.abc import Collection, Iterable, Iterator

from engine.core.names import fold, nearest
from engine.core.setup import KeyPath, SetupMistake


def duplicates(path: KeyPath, names: Iterable[str]) -> Iterator[SetupMistake]:
    seen = set()
    for index, name in enumerate(names):
        if fold(name) in seen:
            problem = f'the name "{name}" is a duplicate; case and accents do not count. Rename one of the two.'
            yield SetupMistake((*path, index, "name"), problem)
        seen.add(fold(name))


def unknown(path: KeyPath, names: Iterable[str], known: Collection[str], what: str) -> Iterator[SetupMistake]:
    for name in names:
        if name not in known:
            guess = nearest(name, known)
            fix = f'Did you mean "{guess}"?' if guess else f"Add that {what}, or take the name out."
            yield SetupMistake(path, f'there is no {what} named "{name}". {fix}', (f"{what}s", f"{what}s.name"))
