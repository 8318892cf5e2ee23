// The Save button, and the checks above it.

import { newPicture } from "./backdrop.js";
import { draft } from "./draft.js";
import { byId, element, given, report, words } from "./page.js";
import { send } from "./requests.js";

let isSaving = false;

// They are read out when they change, so they are left alone when they have not.
export function showChecks({ warnings, summary }) {
  const sentences = warnings.length ? warnings : [summary];
  if (sentences.join("") === byId("warnings").textContent) return;
  const className = warnings.length ? "" : "good";
  byId("warnings").replaceChildren(...sentences.map((textContent) => element("li", { textContent, className })));
}

async function save() {
  const file = newPicture() && new File([newPicture()], "background.jpg", { type: "image/jpeg" });
  const { version, once } = given;
  const outcome = await (await send("save", { version, once, draft: JSON.stringify(draft), file })).json();
  if (outcome.next === null) report("save-report", `${words("not_saved")}\n${outcome.refusal}`);
  else location.assign(outcome.next);
}

export function startSaving() {
  byId("save").addEventListener("click", async () => {
    if (isSaving) return;
    isSaving = true;
    report("save-report");
    await save().catch((error) => report("save-report", error.message));
    isSaving = false;
  });
}
