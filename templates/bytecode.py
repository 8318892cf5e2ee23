"""Keeps the built-in templates compiled between starts. A club's own are compiled by each process."""

from functools import cached_property
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, BytecodeCache

from compiled import cache


class CompiledTemplates(BytecodeCache):
    """Jinja itself compares a template's source. Its code also depends on our options, and on our filters' kinds."""

    def __init__(self, kind: str) -> None:
        """A sandbox compiles to other code, so each `kind` of environment has files of its own."""
        self._kind = kind

    @cached_property
    def _made_from(self) -> str:
        sources = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("wording.py", "filters.py"))
        return f"{jinja2.__version__} {__file__} {''.join(sources)}"

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        is_built_in = filename is None or Path(filename).is_relative_to(Path(__file__).parent)
        return f"{self._kind}/{name}" if is_built_in else ""

    def load_bytecode(self, bucket: Bucket) -> None:
        if bucket.key and (content := cache.read(bucket.key, self._made_from)):
            bucket.bytecode_from_string(content)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if bucket.key:
            cache.write(bucket.key, self._made_from, bucket.bytecode_to_string())
