// Painting hexes by mouse, pen, finger or keyboard.

import { change, draft } from "./draft.js";
import { addPlanet, chosenPlanet } from "./hex_fields.js";
import { cornersOf, hexAt, hexName, sizeOf, SPACE } from "./hex_grid.js";
import { cursor, hexes } from "./hex_view.js";
import { byId, pointOf, say, tool, words } from "./page.js";
import { chooseTool } from "./toolbar.js";

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const TOOLS = { p: "planet", e: "space", s: "start" };
let here = "A1";
let stroke = null;

function goTo(name) {
  const hex = hexes.get(name) ?? hexes.get(here) ?? hexes.get("A1");
  const planet = hex.mark !== SPACE && (draft.board.planets[hex.mark] || words("no_name"));
  here = hex.name;
  cursor.setAttribute("points", cornersOf(hex));
  say("hex_label", { hex: here, what: planet || words(draft.board.starts.includes(here) ? "start" : "space") });
  return hex;
}

function paint({ name, column, row, mark }, run) {
  const isStart = draft.board.starts.includes(name);
  if (tool() === "start" && mark !== SPACE && !isStart) return say("not_in_space", { hex: name });
  change(({ board }) => {
    board.starts = tool() === "start" && !isStart ? [...board.starts, name] : board.starts.filter((one) => one !== name);
    if (tool() === "start") return;
    const marks = [...board.rows[row]];
    marks[column] = tool() === "space" ? SPACE : (chosenPlanet(board) ?? addPlanet(board));
    board.rows[row] = marks.join("");
  }, run);
  return goTo(name);
}

// Every hex on the way from the last point, since a quick pointer skips some.
function paintTo(event) {
  const { width, height } = sizeOf(draft.board);
  const [x, y] = [pointOf(event).x * width, pointOf(event).y * height];
  const from = stroke.at ?? { x, y };
  const steps = Math.ceil(Math.hypot(x - from.x, y - from.y)) || 1;
  stroke.at = { x, y };
  for (let step = 1; step <= steps; step += 1) {
    const hex = hexAt(from.x + ((x - from.x) * step) / steps, from.y + ((y - from.y) * step) / steps, hexes);
    if (!hex || stroke.painted.has(hex.name) || (tool() === "start" && stroke.painted.size)) continue;
    stroke.painted.add(hex.name);
    paint(hex, stroke);
  }
}

function onKey(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key in ARROWS) {
    const { column, row } = goTo(here);
    goTo(hexName(Math.max(column + ARROWS[key][0], 0), row + ARROWS[key][1]));
    cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
  } else if (key in TOOLS) {
    chooseTool(TOOLS[key]);
    say(`how_${TOOLS[key]}`);
  } else if (key === "enter" || key === " ") paint(goTo(here), null);
  else return;
  event.preventDefault();
}

export function startHexPainting() {
  const canvas = byId("canvas");
  canvas.addEventListener("pointerdown", (event) => {
    const mayScroll = event.pointerType !== "mouse" && canvas.classList.contains("zoomed");
    stroke = event.isPrimary && event.button === 0 ? { painted: new Set(), mayScroll } : null;
    if (stroke && !mayScroll) paintTo(event);
  });
  addEventListener("pointermove", (event) => stroke && !stroke.mayScroll && paintTo(event));
  addEventListener("pointerup", (event) => {
    if (stroke) paintTo(event);
    stroke = null;
  });
  addEventListener("pointercancel", () => (stroke = null));
  canvas.addEventListener("focus", () => stroke || goTo(here));
  canvas.addEventListener("keydown", onKey);
}
