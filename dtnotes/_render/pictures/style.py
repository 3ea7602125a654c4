"""The choices that trade the comfort of a picture against the room that it takes."""

from dataclasses import dataclass

SMALLEST_TYPE = 7.0


@dataclass(frozen=True)
class Style:
    size: float  # of a name, in points; all spacing is in proportion to it
    line_width: float  # in ems, at which a name is wrapped
    sideways: bool = False  # the root is on the left, not on top
    squeezed: bool = False  # subtrees may lean, to fit the width
    most_lines: int = 12

    @property
    def small(self) -> float:
        """The size of counts and notes."""
        return max(SMALLEST_TYPE, self.size - 1.5)

    @property
    def medium(self) -> float:
        """The size of the values on branches, and of the legend."""
        return max(SMALLEST_TYPE, self.size - 0.5)

    @property
    def tight(self) -> bool:
        return self.size < 9
