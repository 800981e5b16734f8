"""The table of results."""

from collections.abc import Iterable
from dataclasses import dataclass

FORMATS = {"s": "{:,.3f} s", "ms": "{:,.1f} ms", "MiB": "{:,.1f} MiB", "/s": "{:,.0f}/s"}


@dataclass(frozen=True)
class Row:
    work: str
    peer: str
    unit: str
    ours: float
    theirs: float
    # A time's ratio is turned over to say "times as fast".
    inverse: bool = False

    def cells(self) -> list[str]:
        ratio = self.theirs / self.ours if self.inverse else self.ours / self.theirs
        ours, theirs = (FORMATS[self.unit].format(figure) for figure in (self.ours, self.theirs))
        return [self.work, ours, f"{self.peer}: {theirs}", f"{ratio:.3g}"]


def markdown(rows: Iterable[Row]) -> str:
    lines = [["Work", "Shopsign", "Peer", "Ratio"], ["---"] * 4, *(row.cells() for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
