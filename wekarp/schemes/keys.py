"""The name under which a scheme's results are filed."""

from typing import NamedTuple


class SchemeKey(NamedTuple):
    """A scheme as the Experimenter's three key columns name it."""

    name: str
    options: str
    version: str

    @property
    def configuration(self) -> str:
        """The class name, then the options."""
        return f"{self.name} {self.options}".strip()
