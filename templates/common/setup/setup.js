// Small helps for the setup pages. Each of them works without this script too.
"use strict";

const LOOK_MILLISECONDS = 400;

async function followProgress() {
  while (document.querySelector("#outcome[data-running]")) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MILLISECONDS));
    const answer = await fetch(location.href).catch(() => null);
    const fresh = answer && new DOMParser().parseFromString(await answer.text(), "text/html");
    const outcome = fresh?.getElementById("outcome");
    if (!outcome) return location.reload();
    const findings = document.getElementById("findings");
    findings.append(...[...fresh.getElementById("findings").children].slice(findings.children.length));
    if (!outcome.hasAttribute("data-running")) {
      document.getElementById("outcome").replaceWith(outcome);
      outcome.scrollIntoView({ block: "nearest" });
    }
  }
}

function warnOfUnsavedWork(form) {
  form.addEventListener("input", () => (form.dataset.unsaved = "yes"));
  form.addEventListener("submit", () => (form.dataset.unsaved = ""));
  addEventListener("beforeunload", (event) => form.dataset.unsaved && event.preventDefault());
}

function focusOnField(link) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const field = document.getElementById(link.hash.slice(1));
    field.closest("details")?.setAttribute("open", "");
    field.focus({ preventScroll: true });
    field.scrollIntoView({ block: "center" });
  });
}

for (const field of document.querySelectorAll("[data-own-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
document.querySelectorAll("form[data-unsaved]").forEach(warnOfUnsavedWork);
document.querySelectorAll("#mistakes a").forEach(focusOnField);
if (!location.hash) document.getElementById("mistakes")?.focus();
followProgress();
