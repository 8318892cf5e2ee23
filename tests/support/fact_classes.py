"""Every class of event, notice, reply, refusal, draw and action, whichever package it is in."""

import importlib
import inspect
import pkgutil
from functools import cache
from pathlib import Path

from engine.core.facts import subclasses_of

ROOT = Path(__file__).parents[2]
PACKAGES = ("engine", "parser", "digests", "gateway")


@cache
def classes_of(base):
    for package in PACKAGES:
        for module in pkgutil.walk_packages([str(ROOT / package)], f"{package}."):
            importlib.import_module(module.name)
    ours = (kind for kind in subclasses_of(base) if kind.__module__.split(".")[0] in PACKAGES)
    return [kind for kind in ours if not _is_only_a_base(kind)]


def _is_only_a_base(kind):
    return kind.__subclasses__() and 'tag="' not in inspect.getsource(kind)


def tag_of(kind):
    return kind.__struct_config__.tag
