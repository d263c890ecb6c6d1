// The plain values that options, routes and results share.

/** The column and the row, from 0 at the top left. */
export type Cell = readonly [x: number, y: number];
/** A target set: a cell, a letter of the map, a road segment such as "R10", or a list of those. */
export type Place = Cell | string | readonly Place[];
export type CardinalDirection = "north" | "east" | "south" | "west";
export type Direction = CardinalDirection | "northeast" | "southeast" | "southwest" | "northwest";
export type Finish = "leave" | "stay";
