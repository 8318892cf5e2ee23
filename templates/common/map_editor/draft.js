// The map as it stands, with undo. It is never changed in place: `change` works on a copy.

import { given } from "./page.js";

const MOST_STEPS = 200;
const past = [];
const future = [];
const watchers = [];
let lastRun = null;

export let draft = given.draft;

export const watch = (watcher) => watchers.push(watcher);
export const redraw = () => watchers.forEach((watcher) => watcher());
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const isChanged = () => JSON.stringify(draft) !== JSON.stringify(given.draft);

// Changes that follow each other with the same `run`, such as the steps of one drag, are undone as one.
export function change(edit, run = null) {
  const copy = structuredClone(draft);
  const result = edit(copy);
  if (JSON.stringify(copy) !== JSON.stringify(draft)) {
    if (run === null || run !== lastRun) past.push(draft);
    if (past.length > MOST_STEPS) past.shift();
    future.length = 0;
    [draft, lastRun] = [copy, run];
    redraw();
  }
  return result;
}

function step(from, to) {
  if (!from.length) return false;
  to.push(draft);
  [draft, lastRun] = [from.pop(), null];
  redraw();
  return true;
}

export const undo = () => step(past, future);
export const redo = () => step(future, past);
