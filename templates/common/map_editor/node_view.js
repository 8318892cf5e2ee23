// Draws the nodes as buttons, over their links. A node keeps its button, and so the focus, as it changes.

import { draft, watch } from "./draft.js";
import { checkNodes } from "./node_checks.js";
import { chosen, isStart, kindOf, linkingFrom, linksOf, nameOf, nodeOf } from "./node_edits.js";
import { byId, element, listed, shape, tool, words } from "./page.js";
import { showChecks } from "./saving.js";

const buttons = new Map();

export const buttonOf = (id) => buttons.get(id);

export function idAt(target) {
  const button = target?.closest(".node");
  return button ? Number(button.dataset.id) : null;
}

export function lineBetween(one, other, look) {
  return shape("line", { x1: `${one.x}%`, y1: `${one.y}%`, x2: `${other.x}%`, y2: `${other.y}%`, class: look });
}

function place(piece, node) {
  piece.style.left = `${node.x}%`;
  piece.style.top = `${node.y}%`;
}

function symbolOf(node) {
  return kindOf(node).space ? "space" : isStart(node) ? "city" : kindOf(node).port ? "port" : "ground";
}

function drawNode(node, isWarned) {
  if (!buttons.has(node.id)) {
    buttons.set(node.id, byId("nodes").appendChild(element("button", { type: "button" })));
    buttonOf(node.id).dataset.id = node.id;
    buttonOf(node.id).append(element("span"));
  }
  const button = buttonOf(node.id);
  const links = listed(linksOf(node.id).map((id) => nameOf(nodeOf(id)))) || words("nothing");
  button.className = `node ${symbolOf(node)}`;
  button.classList.toggle("warned", isWarned);
  button.classList.toggle("target", node === linkingFrom());
  button.firstChild.textContent = nameOf(node);
  button.setAttribute("aria-label", words("node_label", { name: nameOf(node), kind: node.kind, links }));
  button.setAttribute("aria-current", node === chosen());
  place(button, node);
}

function drawLinks() {
  const links = draft.links.map((link) => link.map((id) => nodeOf(id)));
  const lookOf = (ends) => `${ends.some((end) => kindOf(end).space) ? "space" : ""} ${ends.includes(chosen()) ? "own" : ""}`;
  byId("lines").replaceChildren(
    ...links.map((ends) => lineBetween(...ends, "casing")),
    ...links.map((ends) => lineBetween(...ends, lookOf(ends))),
  );
}

function draw() {
  const checks = checkNodes();
  for (const [id, button] of buttons) {
    if (nodeOf(id)) continue;
    buttons.delete(id);
    if (button === document.activeElement) byId("add").focus({ preventScroll: true });
    button.remove();
  }
  for (const node of draft.nodes) drawNode(node, checks.warned.has(node.id));
  drawLinks();
  const handle = byId("handle");
  handle.hidden = !chosen() || tool() !== "place";
  handle.classList.toggle("left", chosen()?.x > 85);
  if (chosen()) place(handle, chosen());
  showChecks(checks);
}

export const startNodeView = () => watch(draw);
