// The chosen node's fields. With them alone, anything can be done that dragging does.

import { change, draft, watch } from "./draft.js";
import { addNode, chosen, editNode, kindOf, linksOf, nameOf, nodeOf, percent, removeNode, toggleLink } from "./node_edits.js";
import { buttonOf } from "./node_view.js";
import { byId, element, fill, oneLine, say, words } from "./page.js";

const READERS = {
  name: oneLine,
  kind: String,
  planet: oneLine,
  x: percent,
  y: percent,
  vp: (typed) => (typed === "" ? null : Math.min(Math.max(Math.round(typed), 0), 1_000_000)),
};
let listsShown = "";

export function editName() {
  byId("name").focus({ preventScroll: true });
  byId("name").select();
}

function unlinkButton(node, other) {
  const button = element("button", { type: "button", className: "quiet", textContent: nameOf(other) });
  button.setAttribute("aria-label", words("unlink", { name: nameOf(other) }));
  button.addEventListener("click", () => {
    byId("link-to").focus();
    toggleLink(node.id, other.id);
  });
  const item = element("li");
  item.append(button);
  return item;
}

// They are rebuilt only when they differ, so that a list that is open or has the focus keeps it.
function drawLists(node) {
  const linked = linksOf(node.id);
  const kinds = new Map(draft.kinds.map((kind) => [kind.name, kind.start])).set(node.kind, kindOf(node).start);
  const lists = JSON.stringify([node.id, linked, [...kinds], draft.nodes.map(({ id, name }) => [id, name])]);
  if (lists === listsShown) return;
  listsShown = lists;
  const others = draft.nodes.filter((other) => other !== node && !linked.includes(other.id));
  others.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
  byId("kind").replaceChildren(...[...kinds].map(([kind, start]) => new Option(start ? words("starting_kind", { kind }) : kind, kind)));
  byId("links").replaceChildren(...linked.map((id) => unlinkButton(node, nodeOf(id))));
  byId("link-to").replaceChildren(new Option(words("choose_node"), ""), ...others.map((one) => new Option(nameOf(one), one.id)));
}

function draw() {
  const node = chosen();
  if (!node && byId("chosen").contains(document.activeElement)) byId("add").focus({ preventScroll: true });
  byId("chosen").hidden = !node;
  byId("none-chosen").hidden = Boolean(node);
  if (!node) return;
  drawLists(node);
  for (const id of Object.keys(READERS)) fill(id, node[id]);
}

export function startNodeFields() {
  watch(draw);
  for (const [id, read] of Object.entries(READERS)) {
    const field = byId(id);
    field.addEventListener("input", () => {
      if (field.type === "number" && id !== "vp" && field.value === "") return;
      editNode(chosen().id, { [id]: read(field.value) }, `${id} ${chosen().id}`);
    });
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing || id === "kind") return;
      event.preventDefault();
      buttonOf(chosen().id).focus();
    });
  }
  byId("add").addEventListener("click", () => {
    addNode();
    editName();
  });
  byId("link").addEventListener("click", () => {
    if (byId("link-to").value) toggleLink(chosen().id, Number(byId("link-to").value));
    byId("link-to").focus();
  });
  byId("remove").addEventListener("click", () => removeNode(chosen().id));
  byId("clear").addEventListener("click", () => {
    change((map) => Object.assign(map, { nodes: [], links: [] }));
    say("cleared");
  });
}
