"""Looking for mistakes in a club's own templates, before a mail needs them."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, TemplateSyntaxError, meta

from gateway.admin.findings import Finding
from templates.filters import FILTERS
from templates.wording import BUILT_IN, places_of

_EXTENSIONS = ("txt", "html", "xml", "css", "js")


def check_overrides(folder: Path) -> Iterator[Finding]:
    names = FileSystemLoader(folder).list_templates()
    names = [name for name in names if not Path(name).name.startswith(".")]
    if not names:
        return
    environment = Environment(loader=FileSystemLoader(BUILT_IN))
    environment.filters |= FILTERS
    built_in = environment.list_templates(_EXTENSIONS)
    known = {variable for name in built_in for variable in _variables(environment, BUILT_IN / name)}
    findings = [found for name in names if (found := _check(environment, folder, name, built_in, known))]
    yield from findings or [Finding("ok", "templates", f"Overrides: {len(names)}.")]


def _check(environment: Environment, folder: Path, name: str, built_in: list[str], known: set[str]) -> Finding | None:
    mend = "Mend or remove it; meanwhile the built-in one is used."
    try:
        unknown = _variables(environment, folder / name) - known
    except TemplateSyntaxError as error:
        return Finding("FAULT", "templates", f"{name}, line {error.lineno}: {error.message}\n{mend}")
    except UnicodeError:
        return Finding("FAULT", "templates", f"{name} is not UTF-8 text. {mend}")
    if all(name not in places_of(path) for path in built_in) and f"common/{name.partition('/')[2]}" not in built_in:
        likely = [path for path in built_in if Path(path).name == Path(name).name]
        hint = f"Did you mean templates/{likely[0]}?" if likely else f"The built-in ones are in {BUILT_IN}."
        return Finding("note", "templates", f"{name} replaces nothing. {hint}")
    if unknown:
        return Finding("FAULT", "templates", f"{name} uses {', '.join(sorted(unknown))}, which is unknown.\n{mend}")
    return None


def _variables(environment: Environment, file: Path) -> set[str]:
    return meta.find_undeclared_variables(environment.parse(file.read_text(encoding="utf-8")))
