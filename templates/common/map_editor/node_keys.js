// The keyboard, while it is on a node.

import { addNode, choose, editNode, linkingFrom, nameOf, nodeOf, percent, pickEnd, removeNode } from "./node_edits.js";
import { editName } from "./node_fields.js";
import { buttonOf, idAt } from "./node_view.js";
import { byId, say, tool } from "./page.js";

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

function nudge(id, [across, down], step) {
  const [x, y] = [percent(nodeOf(id).x + across * step), percent(nodeOf(id).y + down * step)];
  editNode(id, { x, y }, `nudge ${id}`);
  buttonOf(id).scrollIntoView({ block: "nearest", inline: "nearest" });
  say("moved", { name: nameOf(nodeOf(id)), x, y });
}

function remove(id) {
  const button = buttonOf(id);
  (button.nextSibling ?? button.previousSibling)?.focus();
  removeNode(id);
}

function add() {
  addNode();
  editName();
}

const KEYS = { delete: remove, backspace: remove, l: pickEnd, n: add, escape: () => pickEnd(null) };

export function startNodeKeys() {
  const nodes = byId("nodes");
  nodes.addEventListener("focusin", ({ target }) => choose(idAt(target)));
  nodes.addEventListener("keydown", (event) => {
    const [key, id] = [event.key.toLowerCase(), idAt(event.target)];
    if (event.ctrlKey || event.metaKey || event.altKey || !(key in ARROWS || key in KEYS)) return;
    event.preventDefault();
    if (key in ARROWS) nudge(id, ARROWS[key], event.shiftKey ? 5 : 1);
    else KEYS[key](id);
  });
  // A click that no pointer made is Enter, Space or a screen reader.
  nodes.addEventListener("click", ({ target, detail }) => {
    if (detail > 0) return;
    choose(idAt(target));
    if (tool() === "link" || linkingFrom()) pickEnd(idAt(target));
    else editName();
  });
}
