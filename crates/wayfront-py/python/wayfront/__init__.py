"""The earliest safe route across a grid where obstacles move and turns are restricted, or a proof that there is none.

>>> import wayfront
>>> world = wayfront.parse("S...E")
>>> door = world.add_gate((2, 0), opens=10)
>>> world.solve().arrival
12

A cell is `(x, y)`: the column, then the row, from 0 at the top left. An array of a map is indexed `[y, x]`.
"""

from collections.abc import Sequence

from . import generate
from ._core import (
    VERSION,
    Analysis,
    DistanceField,
    Drawable,
    Fleet,
    Found,
    Handle,
    NoRoute,
    Outcome,
    Route,
    Undecided,
    World,
    load,
    parse,
    read_paths,
    write_paths,
)
from ._errors import InputError, NoRouteError, UndecidedError
from ._records import (
    Action,
    Cell,
    Corner,
    Direction,
    Lift,
    MapOptions,
    MovementOptions,
    Nearest,
    Pickup,
    Picture,
    Place,
    Statistics,
    Step,
    Stop,
    Survey,
    Trap,
    Trip,
    TripOptions,
    Unplaced,
    Verdict,
    Violation,
)

__version__ = VERSION
__all__ = [
    "Action",
    "Analysis",
    "Cell",
    "Corner",
    "Direction",
    "DistanceField",
    "Drawable",
    "Fleet",
    "Found",
    "Handle",
    "InputError",
    "Lift",
    "MapOptions",
    "MovementOptions",
    "Nearest",
    "NoRoute",
    "NoRouteError",
    "Outcome",
    "Pickup",
    "Picture",
    "Place",
    "Route",
    "Statistics",
    "Step",
    "Stop",
    "Survey",
    "Trap",
    "Trip",
    "TripOptions",
    "Undecided",
    "UndecidedError",
    "Unplaced",
    "Verdict",
    "Violation",
    "World",
    "generate",
    "load",
    "parse",
    "read_paths",
    "write_paths",
]

Sequence.register(Route)
