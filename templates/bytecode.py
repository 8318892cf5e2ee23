"""Keeps the built-in templates compiled between starts. A club's own are compiled by each process."""

from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, BytecodeCache

from compiled import cache


class CompiledTemplates(BytecodeCache):
    """Jinja itself compares a template's source. Its code also depends on our options, and on our filters' kinds."""

    def __init__(self) -> None:
        sources = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("wording.py", "filters.py"))
        self._made_from = f"{jinja2.__version__} {__file__} {''.join(sources)}"

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return name

    def load_bytecode(self, bucket: Bucket) -> None:
        if content := cache.read(bucket.key, self._made_from):
            bucket.bytecode_from_string(content)

    def dump_bytecode(self, bucket: Bucket) -> None:
        cache.write(bucket.key, self._made_from, bucket.bytecode_to_string())
