"""What a check found."""

from dataclasses import dataclass, field
from typing import Literal

from wekarp.grid import Grid, one_line

DIFFERS = "<- differs"


@dataclass
class Verdict:
    """The check of one Explorer run, or of one scheme on one data set of an experiment."""

    outcome: Literal["agree", "differ", "unchecked"]
    conclusion: str
    facts: list[str] = field(default_factory=list)
    tables: list[Grid] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        ending = [self.conclusion, *(f"Likely cause: {cause}" for cause in self.causes)]
        blocks = [_lines(self.facts), *map(str, self.tables), _lines(ending)]
        return "\n\n".join(filter(None, blocks))


def _lines(texts: list[str]) -> str:
    return "\n".join(map(one_line, texts))
