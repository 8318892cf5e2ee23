// All that can be done to a map of nodes, whether by pointer, key or field. Nodes are known by their ids.

import { change, draft, redraw } from "./draft.js";
import { given, say, words } from "./page.js";

let chosenId = null;
let linkingId = null;

export const nodeOf = (id, map = draft) => map.nodes.find((node) => node.id === id);
export const chosen = () => nodeOf(chosenId);
export const linkingFrom = () => nodeOf(linkingId);
export const nameOf = (node) => node.name || words("no_name");
export const kindOf = (node) => draft.kinds.find((kind) => kind.name === node.kind) ?? {};
export const isStart = (node) => node.start ?? kindOf(node).start ?? false;
export const linksOf = (id) => draft.links.filter((link) => link.includes(id)).map(([a, b]) => (a === id ? b : a));
export const percent = (value) => Math.round(Math.min(Math.max(value, 0), 100) * 10) / 10;

// Near enough to the server's way of telling names apart for a warning. The server has the last word.
export const folded = (name) => name.normalize("NFKD").replace(/\p{Mn}/gu, "").replace(/[‘’]/g, "'").toLowerCase();

// An id from the file is never used again, or a new node would inherit the old one's rules and comments.
export const newId = (map) => Math.max(given.draft.nodes.length, ...map.nodes.map((node) => node.id + 1));

export function choose(id) {
  chosenId = id;
  redraw();
}

export function addNode({ x, y } = emptiestSpot()) {
  const taken = new Set(draft.nodes.map((node) => node.name));
  let number = draft.nodes.length + 1;
  while (taken.has(words("new_node", { number }))) number += 1;
  const name = words("new_node", { number });
  chosenId = newId(draft);
  const node = { id: chosenId, name, kind: "ground", x: percent(x), y: percent(y), planet: "", vp: null, start: null };
  change((map) => map.nodes.push(node));
  say("added", { name });
}

function emptiestSpot() {
  const steps = [50, 40, 60, 30, 70, 20, 80, 10, 90];
  const spots = steps.flatMap((y) => steps.map((x) => ({ x, y })));
  const room = (spot) => Math.min(20, ...draft.nodes.map((node) => Math.hypot(node.x - spot.x, node.y - spot.y)));
  return spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
}

export function editNode(id, values, run) {
  change((map) => Object.assign(nodeOf(id, map) ?? {}, values), run);
}

export function removeNode(id) {
  say("removed", { name: nameOf(nodeOf(id)) });
  change((map) => {
    map.nodes = map.nodes.filter((node) => node.id !== id);
    map.links = map.links.filter((link) => !link.includes(id));
  });
}

export function toggleLink(a, b) {
  const place = draft.links.findIndex((link) => link.includes(a) && link.includes(b));
  linkingId = null;
  change((map) => (place < 0 ? map.links.push([a, b]) : map.links.splice(place, 1)));
  say(place < 0 ? "linked" : "unlinked", { one: nameOf(nodeOf(a)), other: nameOf(nodeOf(b)) });
}

// One end of a link that is made in two steps. The same node twice, or null, gives it up.
export function pickEnd(id) {
  if (linkingFrom() && id !== null && id !== linkingId) return toggleLink(linkingId, id);
  linkingId = id === linkingId ? null : id;
  if (linkingFrom()) say("linking", { name: nameOf(linkingFrom()) });
  return redraw();
}
