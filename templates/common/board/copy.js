// Browsers offer the clipboard only to pages served over https. Elsewhere, select the text and copy it the old way.
async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.closest("details").open = true;
    field.select();
    return document.execCommand("copy");
  }
}

for (const button of document.querySelectorAll("button[data-copy]")) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    if (await copy(document.getElementById(button.dataset.copy))) {
      button.textContent = button.dataset.done;
      setTimeout(() => (button.textContent = label), 2000);
    }
  });
}
