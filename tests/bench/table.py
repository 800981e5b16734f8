"""The table of results."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass

COMPARISONS = {"≥": operator.ge, "≤": operator.le, "<": operator.lt}
FORMATS = {"s": "{:,.3f} s", "MiB": "{:,.1f} MiB", "/s": "{:,.0f}/s"}


@dataclass(frozen=True)
class Row:
    work: str
    peer: str
    unit: str
    ours: float
    theirs: float
    comparison: str
    goal: float
    # A time's ratio is turned over to say "times as fast".
    inverse: bool = False

    def cells(self) -> list[str]:
        ratio = self.theirs / self.ours if self.inverse else self.ours / self.theirs
        met = COMPARISONS[self.comparison](ratio, self.goal)
        ours, theirs = (FORMATS[self.unit].format(figure) for figure in (self.ours, self.theirs))
        goal = f"{self.comparison} {self.goal:g}"
        return [self.work, ours, f"{self.peer}: {theirs}", f"{ratio:.2f}", goal, "yes" if met else "**no**"]


def markdown(rows: Iterable[Row]) -> str:
    lines = [["Work", "Shopsign", "Peer", "Ratio", "Goal", "Met"], ["---"] * 6, *(row.cells() for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
