// The club's own picture. A draft holds only its key, so that undo is cheap.

import { change, draft, watch } from "./draft.js";
import { byId, report, say } from "./page.js";
import { onFile, send } from "./requests.js";

const pictures = new Map([["kept", { url: `${location.pathname}/picture` }]]);

export const newPicture = () => pictures.get(draft.picture)?.bytes;

export function addPicture(bytes) {
  const key = `new ${pictures.size}`;
  pictures.set(key, { bytes, url: URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" })) });
  return key;
}

// `takesShape` is for a map whose nodes stand on the picture. A board has a shape of its own, which the picture covers.
export function startBackdrop(takesShape) {
  const image = byId("backdrop");
  const reshape = () => {
    const ratio = draft.picture && image.naturalWidth ? image.naturalWidth / image.naturalHeight : 1;
    if (takesShape) byId("canvas").style.setProperty("--shape", ratio);
  };
  image.addEventListener("load", reshape);
  watch(() => {
    const url = pictures.get(draft.picture)?.url;
    if (url && image.getAttribute("src") !== url) image.src = url;
    image.hidden = byId("no-picture").hidden = !url;
    reshape();
  });
  onFile("picture", async (file) => {
    say("working");
    report("picture-report");
    try {
      const key = addPicture(new Uint8Array(await (await send("upload", { file })).arrayBuffer()));
      change((map) => (map.picture = key));
      say("picture_used", { name: file.name });
    } catch (error) {
      byId("said").textContent = "";
      report("picture-report", error.message);
    }
  });
  byId("no-picture").addEventListener("click", () => {
    byId("choose-picture").focus();
    change((map) => (map.picture = null));
    say("picture_removed");
  });
}
