"""Validation of the arrays of `World.from_array`. NumPy is slow to import, so this is imported on first use."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

MAX_COST = np.iinfo(np.uint16).max
Grid = NDArray[np.generic]


def convert_grid(name: str, values: ArrayLike) -> Grid:
    """Returns `values` as a two-dimensional numeric array. `name` is the argument's name in errors."""
    try:
        grid = np.asarray(values)
    except ValueError as error:
        raise InputError(f"the rows of `{name}` differ in length") from error
    if grid.dtype.kind not in ("biuf" if name == "walls" else "iuf"):
        hint = "pass booleans as `walls`" if grid.dtype.kind == "b" else "`parse` reads a map as text"
        raise TypeError(f"expected `{name}` of numbers, not of {grid.dtype}; {hint}")
    if grid.ndim != 2:
        raise InputError(f"`{name}` has the shape {grid.shape}, not (height, width)")
    return grid


def convert_grids(walls: ArrayLike | None, costs: ArrayLike | None) -> tuple[Grid, Grid | None]:
    """Returns the wall grid and the cost grid, of equal shape. Without `walls`, the wall grid is all false."""
    if costs is None:
        if walls is None:
            raise TypeError("from_array() needs `walls` or `costs`")
        return convert_grid("walls", walls), None
    cost_grid = convert_grid("costs", costs)
    wall_grid = np.broadcast_to(False, cost_grid.shape) if walls is None else convert_grid("walls", walls)
    if wall_grid.shape != cost_grid.shape:
        raise InputError(f"`walls` has the shape {wall_grid.shape}, but `costs` has {cost_grid.shape}")
    return wall_grid, cost_grid


def encode_costs(walls: Grid, costs: NDArray[np.float64] | None) -> bytes:
    """Returns a native-endian 16-bit cost for each cell in row-major order, with 0 for a wall."""
    is_floor = ~walls.astype(np.bool_)
    if costs is None:
        return is_floor.astype(np.uint16).tobytes()
    is_floor &= costs != np.inf
    with np.errstate(invalid="ignore"):
        encoded = costs.astype(np.uint16)
    is_invalid = is_floor & ((encoded != costs) | (encoded == 0))
    if is_invalid.any():
        y, x = np.unravel_index(is_invalid.argmax(), is_invalid.shape)
        hint = "if 0 is a wall, also pass `walls=costs == 0`" if costs[y, x] == 0 else "scale and round the costs"
        raise InputError(
            f"invalid cost {costs[y, x]} at [{x}, {y}]: expected an integer from 1 to {MAX_COST}, or inf for a wall\n"
            f"help: {hint}"
        )
    encoded *= is_floor
    return encoded.tobytes()
