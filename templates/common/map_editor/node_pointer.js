// Placing, moving and linking nodes by mouse, pen or finger.

import { redraw } from "./draft.js";
import { addNode, choose, chosen, editNode, linkingFrom, nodeOf, percent, pickEnd, toggleLink } from "./node_edits.js";
import { editName } from "./node_fields.js";
import { buttonOf, idAt, lineBetween } from "./node_view.js";
import { byId, pointOf, tool } from "./page.js";

const SLIP = 6; // the pixels that a press may wander and still be a click
let press = null;

function percentAt(event) {
  const { x, y } = pointOf(event);
  return { x: x * 100, y: y * 100 };
}

// Where nodes crowd, their buttons and names overlap. The one whose middle is nearest is meant.
function nearestAt({ clientX, clientY }, selector) {
  const distance = (piece) => {
    const box = piece.getBoundingClientRect();
    return Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY);
  };
  const pieces = document.elementsFromPoint(clientX, clientY).map((found) => found.closest(selector));
  return pieces.filter(Boolean).sort((one, other) => distance(one) - distance(other))[0];
}

function otherNodeAt(event) {
  const id = idAt(nearestAt(event, ".node"));
  return id === press.id ? null : id;
}

function begin(event) {
  press = null;
  if (!event.isPrimary || event.button !== 0) return;
  const pressed = nearestAt(event, ".node, .handle");
  const isHandle = pressed === byId("handle");
  const id = isHandle ? chosen().id : idAt(pressed);
  press = { id, isHandle, isLinking: isHandle || tool() === "link", first: event, at: percentAt(event), node: nodeOf(id) };
  if (id === null) return;
  byId("canvas").setPointerCapture(event.pointerId);
  choose(id);
  if (event.pointerType === "mouse") buttonOf(id).focus({ preventScroll: true });
}

function drag(event) {
  if (!press || !event.isPrimary) return;
  press.hasMoved ||= Math.hypot(event.clientX - press.first.clientX, event.clientY - press.first.clientY) > SLIP;
  if (!press.hasMoved || !press.node) return;
  const { x, y } = percentAt(event);
  if (press.isLinking) {
    redraw();
    byId("lines").append(lineBetween(press.node, { x, y }, "own"));
    buttonOf(otherNodeAt(event))?.classList.add("target");
  } else {
    editNode(press.id, { x: percent(press.node.x + x - press.at.x), y: percent(press.node.y + y - press.at.y) }, press);
  }
}

function end(event) {
  if (!press) return;
  if (!press.hasMoved) click(event);
  else if (press.isLinking && press.node && otherNodeAt(event) !== null) toggleLink(press.id, otherNodeAt(event));
  cancel();
}

function click(event) {
  if (press.isLinking || linkingFrom()) {
    pickEnd(press.id);
  } else if (press.id === null) {
    addNode(press.at);
    if (event.pointerType === "mouse") editName(); // on a phone, the keyboard would cover the map
  }
}

function cancel() {
  press = null;
  redraw();
}

export function startNodePointer() {
  const canvas = byId("canvas");
  canvas.addEventListener("pointerdown", begin);
  addEventListener("pointermove", drag);
  addEventListener("pointerup", end);
  addEventListener("pointercancel", cancel);
  // The browser would give the focus, and so the choice, to whichever node is on top.
  canvas.addEventListener("mousedown", (event) => event.preventDefault());
  byId("tools").addEventListener("change", () => pickEnd(null));
}
