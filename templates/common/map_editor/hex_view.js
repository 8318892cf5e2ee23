// Draws the board, and the keyboard's place on it.

import { draft, watch } from "./draft.js";
import { checkHexes } from "./hex_checks.js";
import { cornersOf, hexesOf, sizeOf, SPACE } from "./hex_grid.js";
import { byId, given, shape } from "./page.js";
import { showChecks } from "./saving.js";

export const cursor = shape("polygon", { class: "cursor" });
export let hexes = new Map();
let shown = null;

function drawHex(hex, marks) {
  const polygon = shape("polygon", { points: cornersOf(hex) });
  if (hex.mark !== SPACE) polygon.style.fill = given.colours[marks.indexOf(hex.mark) % given.colours.length];
  return polygon;
}

// On the hex nearest to the planet's middle, which may itself be in space.
function drawName(mark) {
  const own = [...hexes.values()].filter((hex) => hex.mark === mark);
  const spread = (hex) => own.reduce((sum, other) => sum + Math.hypot(hex.x - other.x, hex.y - other.y), 0);
  const sample = own.filter((_, place) => place % Math.ceil(own.length / 20) === 0);
  const [middle] = sample.sort((one, other) => spread(one) - spread(other));
  return middle ? [shape("text", { x: middle.x, y: middle.y, class: "planet" }, draft.board.planets[mark])] : [];
}

function draw() {
  const { board } = draft;
  if (board === shown) return;
  [shown, hexes] = [board, hexesOf(board)];
  const checks = checkHexes(board, hexes);
  const marks = [...new Set([...Object.keys(board.planets), ...board.rows.join("")])];
  const named = (names) => [...names].map((name) => hexes.get(name)).filter(Boolean);
  const { width, height } = sizeOf(board);
  byId("canvas").style.setProperty("--shape", width / height);
  byId("hexes").setAttribute("viewBox", `0 0 ${width} ${height}`);
  byId("hexes").replaceChildren(
    ...[...hexes.values()].map((hex) => drawHex(hex, marks)),
    ...named(board.starts).map((hex) => shape("polygon", { points: cornersOf(hex, 0.8), class: "start" })),
    ...named(checks.warned).map((hex) => shape("polygon", { points: cornersOf(hex), class: "warned" })),
    ...named(board.starts).map(({ x, y, name }) => shape("text", { x, y }, name)),
    ...Object.keys(board.planets).flatMap(drawName),
    cursor,
  );
  showChecks(checks);
}

export const startHexView = () => watch(draw);
