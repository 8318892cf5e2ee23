// Choosing, adding and naming planets, and the size of the board.

import { change, draft, redraw, watch } from "./draft.js";
import { columnsOf, hexesOf, SPACE } from "./hex_grid.js";
import { byId, fill, given, oneLine, say, words } from "./page.js";
import { chooseTool } from "./toolbar.js";

const MARKS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"];
let chosenMark = null;
let listShown = "";

// A mark that is on the board and has no name is a planet too, so that it can be given one.
const marksOf = (board) => [...new Set([...Object.keys(board.planets), ...board.rows.join("")])].filter((mark) => mark !== SPACE);

export function chosenPlanet(board) {
  const marks = marksOf(board);
  return marks.includes(chosenMark) ? chosenMark : marks[0];
}

export function addPlanet(board) {
  const marks = marksOf(board);
  const mark = MARKS.find((one) => !marks.includes(one));
  if (!mark) return say("too_many_planets");
  board.planets[mark] = words("new_planet", { number: marks.length + 1 });
  say("added", { name: board.planets[mark] });
  return (chosenMark = mark);
}

function resize() {
  const [columns, rows] = [byId("columns").valueAsNumber, byId("rows").valueAsNumber].map(Math.round);
  if (!(columns >= 2 && rows >= 2 && columns * rows <= given.mostHexes)) {
    say("too_many_hexes", { most: given.mostHexes });
    return redraw();
  }
  change(({ board }) => {
    const marksIn = (row) => [...(board.rows[row] ?? ""), ...SPACE.repeat(columns)].slice(0, columns).join("");
    board.rows = Array.from({ length: rows }, (_, row) => marksIn(row));
    const hexes = hexesOf(board);
    board.starts = board.starts.filter((name) => hexes.has(name));
  });
  return say("resized", { columns, rows });
}

function draw() {
  const { board } = draft;
  const mark = chosenPlanet(board);
  const choices = marksOf(board).map((one) => [board.planets[one] || words("no_name"), one]);
  if (JSON.stringify(choices) !== listShown) byId("planet").replaceChildren(...choices.map((choice) => new Option(...choice)));
  listShown = JSON.stringify(choices);
  byId("chosen").hidden = !mark;
  fill("planet", mark);
  fill("name", board.planets[mark]);
  fill("columns", columnsOf(board));
  fill("rows", board.rows.length);
}

export function startHexFields() {
  watch(draw);
  byId("planet").addEventListener("change", ({ target }) => {
    chosenMark = target.value;
    chooseTool("planet");
  });
  byId("name").addEventListener("input", ({ target }) => {
    const mark = chosenPlanet(draft.board);
    change(({ board }) => (board.planets[mark] = oneLine(target.value)), `name ${mark}`);
  });
  byId("name").addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && byId("canvas").focus());
  byId("add").addEventListener("click", () => {
    change(({ board }) => addPlanet(board));
    chooseTool("planet");
    byId("name").focus();
    byId("name").select();
  });
  for (const id of ["columns", "rows"]) byId(id).addEventListener("change", resize);
  byId("clear").addEventListener("click", () => {
    change(({ board }) => Object.assign(board, { rows: board.rows.map(() => SPACE.repeat(columnsOf(board))), planets: {}, starts: [] }));
    say("cleared");
  });
}
