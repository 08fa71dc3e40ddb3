"""What reading finds out about a column, and the one message that settles all of it."""

from collections.abc import Iterable, Sequence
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


def flag(option: str, value: str) -> str:
    """Return a flag and its value, quoted for a shell."""
    quoted = value.replace("'", "'\"'\"'")
    return f"--{option} '{quoted}'"


def flags(notes: Iterable[Note]) -> str:
    return " ".join(dict.fromkeys(flag(note.option, x) for note in notes for x in note.values))


def summary(source: object, notes: Sequence[Note], aside: str = "", most: int = 12) -> str:
    """Return the notes as one message, which ends in the flags that settle them."""
    if len(notes) == 1:
        lines = [notes[0].at(source)]
    else:
        lines = [f"{source} has {len(notes):,} columns to settle{aside}:"]
        lines += [f"  {n.place}{': ' * bool(n.place)}{n.text}" for n in notes[:most]]
        lines += [f"  And {len(notes) - most:,} more."] * (len(notes) > most)
    if settling := flags(notes):
        rest = "" if all(note.values for note in notes) else "Correct what no flag can. "
        lines.append(f"{rest}To go on, add (in Python, as keywords): {settling}")
    return (" " if len(notes) == 1 else "\n").join(lines)
