"""A configuration string as a tree of classes and their options."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from wekarp.errors import SchemeError
from wekarp.jvm.classes import CLASS_NAME
from wekarp.jvm.options import join_options, split_options

IMPORT = re.compile(r"[\w./]+:[\w.]+")
_FLAG = re.compile(r"-[A-Za-z][\w-]*")


class Setting(NamedTuple):
    """A flag, its value if it has one, and the `part` that the value describes if it is a class."""

    flag: str
    value: str | None = None
    part: "Node | None" = None


@dataclass(frozen=True)
class Node:
    """A class and its options. Those of the part under the flag `base` come last, after ``--``."""

    name: str
    settings: tuple[Setting, ...] = ()
    base: str = "-W"

    def __str__(self) -> str:
        return f"{self.name} {join_options(self.words())}".strip()

    def words(self) -> list[str]:
        own: list[str] = []
        last: list[str] = []
        for flag, value, part in self.settings:
            if part and flag == self.base:
                value, last = part.name, part.words()
            own += [word for word in (flag or None, value) if word is not None]
        return [*own, "--", *last] if last else own

    def uses(self, flag: str) -> list[int]:
        """Return a flag's places among the settings. Some repeat, as Vote's -B does."""
        return [at for at, each in enumerate(self.settings) if each.flag == flag]

    def get(self, flag: str, use: int = 0) -> Setting | None:
        return next((self.settings[at] for at in self.uses(flag)[use:]), None)

    def with_setting(self, flag: str, value: "str | bool | Node", use: int = 0) -> "Node":
        """Set a flag in the place of that use of it. False removes it, and True gives no value."""
        text = None if isinstance(value, bool) else str(value)
        new = Setting(flag, text, value if isinstance(value, Node) else _part(text))
        at = next(iter(self.uses(flag)[use:]), len(self.settings))
        kept = [] if value is False else [new]
        return replace(self, settings=(*self.settings[:at], *kept, *self.settings[at + 1 :]))

    def walk(self, into: Callable[["Node"], bool] = bool) -> Iterator["Node"]:
        """Yield this node and all below it. The walk does not enter a node that `into` rejects."""
        yield self
        for setting in self.settings if into(self) else ():
            if setting.part:
                yield from setting.part.walk(into)

    def mapped(self, change: Callable[["Node"], "Node"]) -> "Node":
        """Return the tree with every node changed. A part that stays the same keeps its text."""
        settings = []
        for old in self.settings:
            part = old.part and old.part.mapped(change)
            settings.append(old if part == old.part else Setting(old.flag, str(part), part))
        return change(replace(self, settings=tuple(settings)))


@lru_cache(maxsize=1024)
def parse(text: str) -> Node:
    """Parse a configuration string into a tree, without checking that its classes exist."""
    name, *words = split_options(text) or [""]
    cut = words.index("--") if "--" in words else len(words)
    settings: list[Setting] = []
    for word in words[:cut]:
        if _FLAG.fullmatch(word):
            settings.append(Setting(word))
        elif settings and settings[-1].value is None:
            settings[-1] = Setting(settings[-1].flag, word, _part(word))
        else:
            settings.append(Setting("", word))
    node = Node(name, tuple(settings))
    if not (last := words[cut + 1 :]):
        return node
    bare = [each for each in settings if each.part and not each.part.settings]
    owner = max(bare, key=lambda x: (x.flag == "-W", "." in str(x.value)), default=None)
    if owner is None:  # They are for the default base.
        return Node(name, (*settings, *(Setting("", word) for word in ("--", *last))))
    part = parse(f"{owner.value} {join_options(last)}")
    return replace(node, base=owner.flag).with_setting(owner.flag, part)


def _part(value: str | None) -> Node | None:
    name = next(iter((value or "").split()), "")
    if CLASS_NAME.fullmatch(name) or IMPORT.fullmatch(name):
        with suppress(SchemeError):  # Such as an expression with a quotation mark in it.
            return parse(value)
    return None
