"""Puzzles that can be solved, as text for `wayfront.parse` or for a file."""

from ._core import roads, valley

__all__ = ["roads", "valley"]
