// Undo, redo, zoom, and the line that says how the chosen tool works.

import { canRedo, canUndo, redo, redraw, undo, watch } from "./draft.js";
import { byId, say, tool, words } from "./page.js";

const ZOOMS = [1, 1.5, 2.25, 3.5, 5];
let zoom = 0;

function zoomBy(steps) {
  const [view, canvas] = [byId("viewport"), byId("canvas")];
  const across = (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth;
  const down = (view.scrollTop + view.clientHeight / 2) / view.scrollHeight;
  zoom = Math.min(Math.max(zoom + steps, 0), ZOOMS.length - 1);
  canvas.style.setProperty("--zoom", ZOOMS[zoom]);
  canvas.classList.toggle("zoomed", zoom > 0);
  view.scrollTo(across * view.scrollWidth - view.clientWidth / 2, down * view.scrollHeight - view.clientHeight / 2);
  redraw();
}

export function chooseTool(name) {
  byId("tools").querySelector(`[value=${name}]`).checked = true;
  redraw();
}

export function startToolbar() {
  const back = () => undo() && say("undone");
  const forward = () => redo() && say("redone");
  byId("undo").addEventListener("click", back);
  byId("redo").addEventListener("click", forward);
  byId("zoom-in").addEventListener("click", () => zoomBy(1));
  byId("zoom-out").addEventListener("click", () => zoomBy(-1));
  byId("tools").addEventListener("change", redraw);
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? forward : back)();
  });
  watch(() => {
    // A button that was truly disabled would drop the keyboard's focus.
    const usable = { undo: canUndo(), redo: canRedo(), "zoom-out": zoom > 0, "zoom-in": zoom < ZOOMS.length - 1 };
    for (const [id, isUsable] of Object.entries(usable)) byId(id).setAttribute("aria-disabled", !isUsable);
    byId("how").textContent = words(`how_${tool()}`);
  });
}
