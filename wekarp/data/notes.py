"""What reading finds out about a column, and the one message that settles all of it."""

from typing import NamedTuple


class Note(NamedTuple):
    """A sentence about a column. Giving the flag `option` each of `values` settles it."""

    column: str
    text: str
    option: str = ""
    values: tuple[str, ...] = ()
    place: str = ""
    is_fault: bool = False

    def at(self, source: object) -> str:
        return f"{source}{', ' * bool(self.place)}{self.place}: {self.text}"
