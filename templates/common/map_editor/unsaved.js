// Unsaved changes outlast a reload, a lapsed session or a refused order, for as long as the tab is open.

import { addPicture, newPicture } from "./backdrop.js";
import { change, draft, isChanged, watch } from "./draft.js";
import { byId, given } from "./page.js";

const KEY = `fieldpost map ${location.pathname}`;
let waiting = null;

function store() {
  const picture = newPicture() && Array.from(newPicture(), (byte) => String.fromCharCode(byte)).join("");
  try {
    if (isChanged()) sessionStorage.setItem(KEY, JSON.stringify({ version: given.version, draft, picture }));
    else sessionStorage.removeItem(KEY);
  } catch {
    // Storage is off or full, and the editor works without it.
  }
}

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export function keepUnsaved() {
  const kept = stored();
  if (kept?.version === given.version) {
    if (kept.picture) kept.draft.picture = addPicture(Uint8Array.from(kept.picture, (letter) => letter.charCodeAt(0)));
    change((map) => Object.assign(map, kept.draft));
    byId("restored").hidden = false;
  }
  byId("discard").addEventListener("click", () => {
    change((map) => Object.assign(map, given.draft));
    byId("restored").hidden = true;
    byId("undo").focus();
  });
  watch(() => {
    clearTimeout(waiting);
    waiting = setTimeout(store, 500);
  });
  addEventListener("pagehide", store);
}
