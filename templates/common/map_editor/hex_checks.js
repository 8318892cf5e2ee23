// What would stop a board being played (H2), and the hexes to mark for it.

import { neighboursOf, SPACE } from "./hex_grid.js";
import { given, listed, words } from "./page.js";
import { partsOf } from "./parts.js";

export function checkHexes(board, hexes) {
  const isSpace = (hex) => hex.mark === SPACE;
  const land = [...hexes.values()].filter((hex) => !isSpace(hex));
  if (!land.length) return { warnings: [words("no_planets")], warned: new Set() };
  const space = [...hexes.values()].filter(isSpace);
  const coast = new Set(space.filter((hex) => !neighboursOf(hex, hexes).every(isSpace)).map((hex) => hex.name));
  const stray = board.starts.filter((name) => !coast.has(name));
  const starts = new Set(board.starts.length ? board.starts.filter((name) => coast.has(name)) : coast);
  const [, ...walledOff] = partsOf(space, (hex) => neighboursOf(hex, hexes))
    .map((part) => part.map((hex) => hex.name).filter((name) => starts.has(name)))
    .filter((part) => part.length)
    .sort((one, other) => other.length - one.length);
  const unnamed = new Map(land.filter((hex) => !board.planets[hex.mark]).reverse().map((hex) => [hex.mark, hex.name]));
  const warnings = [
    ...[...unnamed.values()].map((hex) => words("unnamed_planet", { hex })),
    stray.length && words("stray_starts", { names: listed(stray) }),
    starts.size < given.armies && words("few_starts", { count: starts.size, armies: given.armies }),
    walledOff.length && words("space_cut", { names: listed(walledOff.flat()) }),
  ];
  return {
    warnings: warnings.filter(Boolean),
    warned: new Set([...stray, ...walledOff.flat()]),
    summary: words(board.starts.length ? "good_hexes" : "good_coast", { starts: starts.size }),
  };
}
