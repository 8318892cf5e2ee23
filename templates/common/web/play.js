// Everything here only makes a page quicker to use. Its forms give the same orders without it.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// One form may stand for several options, and its fields then take all that any of them would.
function narrowToChosenOption(form) {
  const lists = new Map([...form.querySelectorAll("select[name^=the-]")].map((list) => [list, [...list.options]]));
  function narrow(isNewChoice) {
    const chosen = form.querySelector("[data-fits]:checked");
    for (const [name, fits] of Object.entries(chosen ? JSON.parse(chosen.dataset.fits) : {})) {
      const field = form.elements[name];
      if (lists.has(field)) {
        const was = field.value;
        field.replaceChildren(...lists.get(field).filter((option) => fits.values.includes(option.value)));
        field.value = fits.values.includes(was) ? was : fits.values[0];
      } else if (field && fits.min) {
        Object.assign(field, { min: fits.min, max: fits.max }, isNewChoice && { value: fits.value });
      }
    }
  }
  form.addEventListener("change", (event) => event.target.name === "order" && narrow(true));
  narrow(false);
}

class TappableMap {
  constructor(root) {
    this.words = root.dataset;
    this.pieces = JSON.parse(root.dataset.pieces);
    [this.viewport, this.svg, this.prompt, this.form] = [".viewport", "svg", ".prompt", "form"].map((one) => root.querySelector(one));
    this.places = [...root.querySelectorAll(".place")];
    this.size = this.svg.viewBox.baseVal;
    this.panel = this.form.appendChild(element("div"));
    this.chips = new Map(this.pieces.map((piece) => [piece, this.button(piece.name, () => this.choose(this.chosen === piece ? null : piece))]));
    root.querySelector(".pieces").append(...this.chips.values());
    for (const part of root.querySelectorAll(this.pieces.length ? ".pieces, .prompt, .zoom" : ".zoom")) part.hidden = false;
    for (const button of root.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => this.show(this.middle(), this.scale * button.dataset.zoom));
    }
    this.places.forEach((place, number) => {
      place.classList.toggle("has-own", this.piecesAt(number).length > 0);
      place.addEventListener("click", () => this.tap(number));
    });
    this.choose(null);
    this.frame(this.pieces.map((piece) => piece.at), this.wholeScale() < 0.6 ? 0.75 : 0);
  }

  button(words, onClick) {
    return element("button", { type: "button", className: "quiet", onclick: onClick }, words);
  }

  piecesAt(number) {
    return this.pieces.filter((piece) => piece.at === number);
  }

  choose(piece) {
    this.chosen = piece;
    this.form.hidden = true;
    this.svg.classList.toggle("choosing", Boolean(piece?.moves.length));
    for (const [one, chip] of this.chips) chip.setAttribute("aria-pressed", one === piece);
    for (const label of this.svg.querySelectorAll(".cost")) label.remove();
    for (const place of this.places) place.classList.remove("chosen", "target", "hostile", "aimed");
    const words = !piece ? this.words.idle : piece.moves.length ? this.words.chosen : this.words.stuck;
    this.prompt.textContent = words.replace("#", () => piece.name);
    if (!piece) return;
    this.places[piece.at]?.classList.add("chosen");
    for (const move of piece.moves) {
      const place = this.places[move.to];
      place.classList.add("target");
      place.classList.toggle("hostile", move.hostile);
      if (move.cost !== null) place.append(this.costLabel(move.cost));
    }
    this.frame([piece.at, ...piece.moves.map((move) => move.to)], this.scale);
  }

  costLabel(cost) {
    const words = this.words.cost.replace("#", cost);
    const label = document.createElementNS(this.svg.namespaceURI, "g");
    const width = 12 + 8.5 * words.length;
    label.classList.add("cost");
    label.innerHTML = `<rect x="${-width / 2}" y="-48" width="${width}" height="22" rx="11"/><text y="-32"></text>`;
    label.lastChild.textContent = words;
    return label;
  }

  // A plain move is made at once. One that meets an enemy, needs a number, or could mean something else, asks.
  tap(number) {
    const moves = this.chosen?.moves.filter((move) => move.to === number) ?? [];
    const own = this.piecesAt(number);
    if (!moves.length) return this.choose(own[own.indexOf(this.chosen) + 1] ?? null);
    this.places.forEach((place, other) => place.classList.toggle("aimed", other === number));
    const buttons = moves.map((move) => element("button", { name: "order", value: move.order }, move.label));
    const others = own.map((piece) => this.button(this.words.choose.replace("#", () => piece.name), () => this.choose(piece)));
    const ranges = moves.map((move) => move.points).filter(Boolean);
    this.panel.replaceChildren(...(ranges.length ? [this.pointsField(ranges)] : []), element("div", { className: "buttons" }, ...buttons, ...others));
    if (moves.length === 1 && !moves[0].hostile && !ranges.length && !own.length) return this.form.requestSubmit(buttons[0]);
    this.form.hidden = false;
    this.form.scrollIntoView({ block: "nearest" });
  }

  pointsField(ranges) {
    const [min, max] = [Math.min(...ranges.map((range) => range[0])), Math.max(...ranges.map((range) => range[1]))];
    const label = element("label", { htmlFor: "map-points" }, this.words.points.replace("#", `${min}–${max}`));
    const input = element("input", { id: "map-points", type: "number", name: "the-points", min, max, value: ranges[0][1], required: true });
    return element("div", { className: "field" }, label, input);
  }

  wholeScale() {
    const tallest = parseFloat(getComputedStyle(this.viewport).maxHeight) - 2;
    return Math.min((this.viewport.offsetWidth - 2) / this.size.width, tallest / this.size.height, 1.4);
  }

  middle() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.viewport;
    return [(scrollLeft + clientWidth / 2) / this.scale, (scrollTop + clientHeight / 2) / this.scale];
  }

  // Bring these places into view, as near to the wanted scale as lets them all fit.
  frame(numbers, wanted) {
    const points = numbers.filter((number) => number !== null).map((number) => this.places[number].transform.baseVal[0].matrix);
    if (!points.length) return this.show([this.size.width / 2, this.size.height / 2], 0);
    const spans = ["e", "f"].map((axis) => [Math.min(...points.map((point) => point[axis])), Math.max(...points.map((point) => point[axis]))]);
    const room = [this.viewport.clientWidth, parseFloat(getComputedStyle(this.viewport).maxHeight)];
    const fits = Math.min(...spans.map(([least, most], axis) => room[axis] / (most - least + 110)));
    this.show(spans.map(([least, most]) => (least + most) / 2), Math.max(Math.min(wanted, fits), wanted && 0.5));
  }

  show([x, y], scale) {
    this.scale = Math.min(Math.max(scale, this.wholeScale()), 2.5);
    this.svg.style.width = `${Math.floor(this.size.width * this.scale)}px`;
    this.viewport.scrollTo(x * this.scale - this.viewport.clientWidth / 2, y * this.scale - this.viewport.clientHeight / 2);
  }
}

for (const form of document.querySelectorAll("form:has([data-fits])")) narrowToChosenOption(form);
for (const map of document.querySelectorAll(".tappable")) new TappableMap(map);
document.getElementById("answer")?.focus({ preventScroll: true });
