// What would stop a map of nodes being played, and the nodes to mark for it.

import { draft } from "./draft.js";
import { folded, isStart, linksOf, nameOf, nodeOf } from "./node_edits.js";
import { given, listed, words } from "./page.js";
import { partsOf } from "./parts.js";

export function checkNodes() {
  if (!draft.nodes.length) return { warnings: [words("no_nodes")], warned: new Set() };
  const warnings = new Set();
  const [, ...cutOff] = partsOf(draft.nodes.map((node) => node.id), linksOf);
  const warned = new Set(cutOff.flat());
  if (cutOff.length) {
    const names = listed(cutOff.flat().map((id) => nameOf(nodeOf(id))));
    warnings.add(words(cutOff.length > 1 ? "cut_in_parts" : "cut_in_two", { names, parts: cutOff.length + 1 }));
  }
  const starts = draft.nodes.filter(isStart).length;
  if (starts < given.armies) {
    const kind = draft.kinds.find((one) => one.start)?.name ?? "city";
    warnings.add(words("few_cities", { count: starts, armies: given.armies, kind }));
  }
  const seen = new Set([""]);
  for (const node of draft.nodes) {
    if (seen.has(folded(node.name))) {
      warnings.add(words(node.name ? "same_name" : "unnamed", node));
      warned.add(node.id);
    }
    seen.add(folded(node.name));
  }
  return { warnings: [...warnings], warned, summary: words("good_nodes", { nodes: draft.nodes.length, starts }) };
}
