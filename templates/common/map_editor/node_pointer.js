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

function otherNodeAt(event) {
  const ids = document.elementsFromPoint(event.clientX, event.clientY).map(idAt);
  return ids.find((id) => id !== null && id !== press.id) ?? null;
}

function begin(event) {
  if (!event.isPrimary || event.button !== 0) return cancel();
  const isHandle = event.target === byId("handle");
  const id = isHandle ? chosen().id : idAt(event.target);
  press = { id, isHandle, isLinking: isHandle || tool() === "link", first: event, at: percentAt(event), node: nodeOf(id) };
  if (id !== null) byId("canvas").setPointerCapture(event.pointerId);
  return id === null || choose(id);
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
  if (press.isLinking || linkingFrom()) return pickEnd(press.id);
  if (press.id !== null) return null;
  addNode(press.at);
  // On a phone, the keyboard would cover the map.
  return event.pointerType === "mouse" && editName();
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
  // A tap is followed by mouse events, which would land on the node or the handle that it has just brought there.
  canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  byId("tools").addEventListener("change", () => pickEnd(null));
}
