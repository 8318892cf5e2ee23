// Asking the server. A failure is an Error whose message can be shown.

import { byId, words } from "./page.js";

export async function send(action, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
  const headers = { "X-CSRF-Token": byId("editor").dataset.csrf };
  const answer = await fetch(`${location.pathname}/${action}`, { method: "POST", headers, body }).catch(() => null);
  if (answer?.ok) return answer;
  const page = new DOMParser().parseFromString((await answer?.text()) ?? "", "text/html");
  const [heading, detail] = [page.querySelector("h1"), page.querySelector(".lead")];
  throw new Error(heading && detail ? `${heading.textContent}. ${detail.textContent}` : words("no_answer"));
}

// The field is emptied, so that the same file can be chosen again once it is mended.
export function onFile(id, use) {
  byId(`choose-${id}`).addEventListener("click", () => byId(id).click());
  byId(id).addEventListener("change", async ({ target }) => {
    if (target.files.length) await use(target.files[0]);
    target.value = "";
  });
}
