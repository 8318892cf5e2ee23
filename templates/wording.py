"""Finding and rendering templates: a club's own first, then the rule set's, then the common one.

A phrasebook is a template of one-line blocks, such as `events.txt`. Each block is looked up by itself, so a rule set
or a club need only write the blocks that it changes.
"""

import logging
import os
from collections.abc import Callable, Mapping, MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import (
    BaseLoader,
    Environment,
    FileSystemLoader,
    StrictUndefined,
    Template,
    TemplateNotFound,
    pass_context,
    select_autoescape,
)
from jinja2.loaders import split_template_path
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from templates.bytecode import CompiledTemplates
from templates.filters import FILTERS

BUILT_IN = Path(__file__).parent
_FOLDERS_TO_LEAVE_OFF = ("common", "mail", "digest", "board")  # a file in any other never clouds a bare name
_METHODS_OF_DICT = frozenset(dir(dict))

log = logging.getLogger(__name__)


class Wording:
    """A context gives `rules`, the name of the rule set or None, and `zone`, for the times that it shows."""

    def __init__(self, overrides: Path | None = None) -> None:
        self._overrides = overrides
        self._club = _environment(ImmutableSandboxedEnvironment, _ClubLoader(overrides or BUILT_IN))
        self.broken: dict[str, str] = {}  # what was wrong with each override that has failed

    def render(self, name: str, context: Mapping[str, Any]) -> str:
        return self._with_fallback(name, lambda environment: _find(environment, name, context).render(context))

    def has(self, name: str, context: Mapping[str, Any]) -> bool:
        return any(f"{folder}/{name}" in _built_in_names() for folder in _folders(context))

    def phrase(self, book: str, key: str, context: Mapping[str, Any]) -> str:
        return self._with_fallback(f"{book}.txt", lambda environment: _phrase(environment, book, key, context))

    def has_phrase(self, book: str, key: str) -> bool:
        return key in _built_in().get_template(f"common/{book}.txt").blocks

    def phrasebook(self, book: str) -> dict[str, str]:
        """Every phrase of a common book that takes no facts."""
        return {key: self.phrase(book, key, {}) for key in _built_in().get_template(f"common/{book}.txt").blocks}

    def _with_fallback(self, name: str, render: Callable[[Environment], str]) -> str:
        if self._overrides is not None and os.access(self._overrides, os.F_OK):  # far quicker than `is_dir`
            try:
                return render(self._club)
            except Exception as error:  # whatever a club's template does, its mail must go out
                text = render(_built_in())
                line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
                problem = f"{type(error).__name__}{line}: {error}"
                if self.broken.get(name) != problem:
                    log.warning("The override of %s is broken (%s), so the built-in one was used.", name, problem)
                    self.broken[name] = problem
                return text
        return render(_built_in())


@cache
def places_of(name: str) -> list[str]:
    """Where a club's file replaces this template. A common one may leave off its folders, if that is clear."""
    if not name.startswith("common/"):
        return [name]
    file = Path(name).name
    others = (other for other in _built_in_names() if Path(other).parent.name in _FOLDERS_TO_LEAVE_OFF)
    namesakes = [other for other in others if other.startswith("common/") and other.endswith(f"/{file}")]
    return [name, name.removeprefix("common/"), *([file] if namesakes == [name] else [])]


class _ClubLoader(BaseLoader):
    """Unlike Jinja's own, it notices a file that is added in front of one that it has loaded."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        name = "/".join(split_template_path(template))
        files = [*(self._folder / place for place in dict.fromkeys(places_of(name))), BUILT_IN / name]

        def first() -> tuple[Path, int] | None:
            return next(((file, file.stat().st_mtime_ns) for file in files if file.is_file()), None)

        if (found := first()) is None:
            raise TemplateNotFound(template)
        return found[0].read_text(encoding="utf-8-sig"), str(found[0]), lambda: first() == found


def _folders(context: Mapping[str, Any]) -> tuple[str, ...]:
    return (context["rules"], "common") if context.get("rules") else ("common",)


def _find(environment: Environment, name: str, context: Mapping[str, Any]) -> Template:
    for folder in _folders(context):
        if template := _load(environment, f"{folder}/{name}"):
            return template
    raise TemplateNotFound(name)


def _load(environment: Environment, path: str) -> Template | None:
    if environment is _built_in():
        return _built_in_template(path) if path in _built_in_names() else None
    try:
        return environment.get_template(path)
    except TemplateNotFound:
        return None


def _phrase(environment: Environment, book: str, key: str, context: Mapping[str, Any]) -> str:
    for folder in _folders(context):
        for source in (environment, _built_in()):
            template = _load(source, f"{folder}/{book}.txt")
            if template is not None and key in template.blocks:
                return "".join(
                    template.blocks[key](template.new_context({**template.globals, **context}, shared=True))
                ).strip()
    raise TemplateNotFound(f"{book}.txt has no block {key}")


@pass_context
def _phrase_in_template(context: Context, book: str, key: str, facts: Mapping[str, Any] | None = None) -> str:
    return _phrase(context.environment, book, key, {**context.get_all(), **(facts or {})})


@pass_context
def _section(context: Context, name: str, **facts: Any) -> str:
    """Like Jinja's include, but the rule set's file comes before the common one."""
    everything = {**context.get_all(), **facts}
    return _find(context.environment, name, everything).render(everything).strip()


class _BuiltInEnvironment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a ChainMap, and copying that for each phrase would be a third of the cost of a mail's text."""
        return {**self.globals, **(d or {})}

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Jinja's own reaches a dict's key only by way of an AttributeError."""
        if type(obj) is dict and attribute in obj and attribute not in _METHODS_OF_DICT:
            return obj[attribute]
        return super().getattr(obj, attribute)


def _environment(kind: type[Environment], loader: BaseLoader) -> Environment:
    environment = kind(
        loader=loader,
        undefined=StrictUndefined,
        autoescape=select_autoescape(["html", "xml"]),
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=kind is not _BuiltInEnvironment,
        bytecode_cache=CompiledTemplates("plain" if kind is _BuiltInEnvironment else "sandboxed"),
    )
    environment.filters |= FILTERS
    environment.globals |= {"phrase": _phrase_in_template, "section": _section}
    return environment


@cache
def _built_in() -> Environment:
    return _environment(_BuiltInEnvironment, FileSystemLoader(BUILT_IN))


@cache
def _built_in_template(path: str) -> Template:
    return _built_in().get_template(path)


@cache
def _built_in_names() -> frozenset[str]:
    return frozenset(_built_in().list_templates())
