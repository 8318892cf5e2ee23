// A spreadsheet's nodes take the place of the map's. One that was there already keeps what the sheet does not say.

import { change } from "./draft.js";
import { folded, newId } from "./node_edits.js";
import { report, words } from "./page.js";
import { onFile, send } from "./requests.js";

function take(map, { draft: sheet, hasPositions }) {
  const old = new Map(map.nodes.map((node) => [folded(node.name), node]));
  const firstNew = newId(map);
  const nodes = sheet.nodes.map((node) => {
    const was = old.get(folded(node.name));
    old.delete(folded(node.name));
    if (!was) return { ...node, id: firstNew + node.id };
    const { x, y } = hasPositions ? node : was;
    return { ...was, name: node.name, kind: node.kind, x, y, planet: node.planet || was.planet, vp: node.vp ?? was.vp };
  });
  map.nodes = nodes;
  map.links = sheet.links.map((link) => link.map((id) => nodes[id].id));
  map.kinds.push(...sheet.kinds.filter((kind) => !map.kinds.some((known) => known.name === kind.name)));
}

export function startNodeImport() {
  onFile("sheet", async (file) => {
    report("sheet-report", words("working"));
    try {
      const answer = await (await send("sheet", { file })).json();
      change((map) => take(map, answer));
      const done = words("imported", { name: file.name, count: answer.draft.nodes.length });
      report("sheet-report", answer.mistakes.length ? `${done} ${words("import_mistakes")}` : done, answer.mistakes);
    } catch (error) {
      report("sheet-report", error.message);
    }
  });
}
