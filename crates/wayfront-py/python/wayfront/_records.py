"""Value types for the arguments and results of a search."""

import base64
import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypedDict

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._core import Route

Cell: TypeAlias = tuple[int, int]
CellLike: TypeAlias = "Sequence[int] | NDArray[np.integer[Any]]"
Place: TypeAlias = "CellLike | str | Iterable[CellLike | str]"
Direction: TypeAlias = Literal["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"]
Diagonal: TypeAlias = Literal["never", "no-corner-cutting", "corner-cutting", "always"]
Finish: TypeAlias = Literal["leave", "stay"]
PictureFormat: TypeAlias = Literal["png", "svg", "txt", "gif", "html"]
Status: TypeAlias = Literal["found", "none", "undecided"]
Turn: TypeAlias = Literal["straight", "left", "right", "back"]


@dataclass(frozen=True)
class Stop:
    """A place at which an agent or a patrol stands for `dwell` ticks."""

    place: Place
    dwell: int = 0


@dataclass(frozen=True)
class Corner:
    """A corner on which a patrol stands for `dwell` ticks, and from which it looks toward `facing`."""

    place: "CellLike | str"
    dwell: int = 0
    facing: Direction | None = None


class MapOptions(TypedDict, total=False):
    """The options that `load` explains, and that `parse` also takes."""

    wall: str | int | Iterable[str | int] | None
    floor: str | int | Iterable[str | int] | None
    cost: Mapping[str, int] | Mapping[int, int] | None
    wall_layer: str | Iterable[str] | None
    inflate: float | None


class MovementOptions(TypedDict, total=False):
    """The options of `World.solve` that describe how the agent moves."""

    diagonal: Diagonal | None
    octile: bool | None
    straight_ticks: int | None
    diagonal_ticks: int | None
    min_straight: int | None
    max_straight: int | None
    turn_ticks: int | None
    turns: Iterable[Turn] | None
    wait: bool | None


class TripOptions(MovementOptions, total=False):
    """The options that `World.solve` explains, and that a batch or a fleet may set for all of its trips."""

    via: "Stop | Iterable[Place | Stop] | CellLike | None"
    collect: "Iterable[Place] | CellLike | None"
    heading: Direction | None
    depart: int | None
    finish: Finish | None


class Trip(TripOptions, total=False):
    """One trip of a batch or a fleet: a dict of the arguments of `World.solve`, less its limits."""

    start: Place
    goal: Place
    trips: int
    row: int


class Step(NamedTuple):
    """The agent enters `cell` at `tick`."""

    tick: int
    cell: Cell


class Action(NamedTuple):
    """What the agent does from `tick` to `tick + duration`. It begins on `cell` and ends with `heading`.

    Consecutive forward moves of one `leg` are one action, and `moves` counts them.
    """

    action: Literal["forward", "turn-left", "turn-right", "turn-back", "wait", "dwell"]
    tick: int
    duration: int
    moves: int
    cell: Cell
    heading: Direction | None
    leg: int


@dataclass(frozen=True)
class Nearest:
    """The reachable `cell` at the least Euclidean `distance` from a goal. It is true only if that is the goal."""

    cell: Cell
    distance: float
    route: "Route"

    def __bool__(self) -> bool:
        return self.distance == 0


class Statistics(NamedTuple):
    """The `engine` that answered a query, and each attempt as its engine and the states that it expanded."""

    engine: str | None
    expanded_states: int
    attempts: list[tuple[str, int]]


class Unplaced(NamedTuple):
    """An agent of a fleet that got no route. Another is in its way, unless it has no route even alone."""

    agent: int
    blocked_by: int | None
    reason: str


class Lift(NamedTuple):
    """The result if one patrol, gate or patrol's sight is removed. It has an `arrival` only if `status` is "found"."""

    hazard: str
    status: Status
    arrival: int | None


class Pickup(NamedTuple):
    """A key or an item, and how the earliest routes take it.

    `required` is None if that is not known. `arrival_without` is the arrival, if there is one, with a key's gates left
    locked or, if the trip has no route, with an item left out. `window` is the first and last tick at which an earliest
    route takes it, and `after` has the indexes of the pickups that such a route always takes earlier.
    """

    name: str
    cells: list[Cell]
    key: bool
    item: bool
    required: bool | None
    arrival_without: int | None
    window: tuple[int, int] | None
    every_route: bool
    after: list[int]


class Trap(NamedTuple):
    """A state in which the agent can lose the goal. It has served `leg` stops, and has `pickups`, by index."""

    cell: Cell
    heading: Direction | None
    leg: int
    run_length: int = 0
    pickups: tuple[int, ...] = ()


class Survey(NamedTuple):
    """The number of reachable states, of their cells, and of those states from which the goal is unreachable.

    `sometimes_lost_states` is None unless the survey included dynamic obstacles. Each of `deadlines` is a state and the
    last tick at which the goal is reachable from it.
    """

    states: int
    cells: int
    lost_states: int
    traps: list[Trap]
    sometimes_lost_states: int | None
    deadlines: list[tuple[Trap, int]]


class Violation(NamedTuple):
    """A broken rule, such as "collision", "swap" or "turn". In a plan, `agents` are the indexes of those at fault."""

    rule: str
    tick: int
    cell: Cell
    agents: list[int]
    reason: str

    def __str__(self) -> str:
        return self.reason


@dataclass(frozen=True)
class Verdict:
    """The result of validating a route or a plan. It is true if no rule is broken."""

    violations: list[Violation]
    _text: str = field(repr=False)
    _json: str = field(repr=False)

    def to_json(self) -> str:
        """What `wayfront check --json` prints."""
        return self._json

    def __str__(self) -> str:
        return self._text

    def __bool__(self) -> bool:
        return not self.violations


@dataclass(frozen=True, repr=False)
class Picture:
    """The bytes of a picture's file. A notebook shows it, and `str` gives the text of a "txt", "svg" or "html"."""

    format: PictureFormat
    data: bytes

    def __repr__(self) -> str:
        return f"<Picture: {len(self.data):,} bytes of {self.format}>"

    def __str__(self) -> str:
        return repr(self) if self.format in ("png", "gif") else self.data.decode()

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        match self.format:
            case "txt":
                return {"text/plain": str(self)}
            case "svg":
                return {"image/svg+xml": str(self)}
            case "html":
                # The frame keeps the page's styles and keys apart from the notebook's.
                style = "width: 100%; height: 640px; border: 0"
                page = html.escape(str(self))
                return {"text/html": f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'}
            case "png" | "gif":
                return {f"image/{self.format}": base64.b64encode(self.data).decode()}
