// What the server put in the page, and small helpers for changing it.

export const byId = (id) => document.getElementById(id);
export const given = JSON.parse(byId("editor").dataset.given);

export function words(key, blanks = {}) {
  return given.words[key].replace(/\{(\w+)\}/g, (whole, blank) => blanks[blank] ?? whole);
}

export function listed(names, most = 5) {
  const first = names.slice(0, most).join(", ");
  return names.length > most ? words("and_more", { names: first, count: names.length - most }) : first;
}

export function say(key, blanks) {
  byId("said").textContent = words(key, blanks);
}

export function element(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}

export function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// A notice with a sentence, and perhaps a list. With no sentence it is hidden.
export function report(id, sentence = "", items = []) {
  const list = element("ul");
  list.append(...items.map((textContent) => element("li", { textContent })));
  byId(id).replaceChildren(element("p", { textContent: sentence }), ...(items.length ? [list] : []));
  byId(id).hidden = !sentence;
}

// What is being typed is left alone, unless an undo has changed it.
export function fill(id, value) {
  const field = byId(id);
  const typed = field.type === "number" && field.value ? String(Number(field.value)) : oneLine(field.value);
  if (field !== document.activeElement || typed !== String(value ?? "")) field.value = value ?? "";
}

export const oneLine = (text) => text.replace(/\s+/g, " ").trim();
export const tool = () => byId("tools").querySelector(":checked").value;

// Where a pointer is on the map, from 0 to 1 each way.
export function pointOf(event) {
  const box = byId("canvas").getBoundingClientRect();
  return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
}
