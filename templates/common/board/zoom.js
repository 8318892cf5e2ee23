// A map that zooms by its buttons or a double click, and is moved by dragging, scrolling or the arrow keys.
const STEP = 1.6;
const MOST_ENLARGED = 2; // times the picture's own size

for (const frame of document.querySelectorAll(".zoom")) {
  const view = frame.querySelector(".zoom-view");
  const picture = view.querySelector("img");
  let scale = 1;

  // The point (x, y) of the view stays where it is.
  function zoomTo(wanted, x = view.clientWidth / 2, y = view.clientHeight / 2) {
    const most = Math.max(STEP, (MOST_ENLARGED * picture.naturalWidth) / view.clientWidth);
    const next = Math.min(most, Math.max(1, wanted));
    const [left, top] = [view.scrollLeft + x, view.scrollTop + y].map((offset) => (offset * next) / scale);
    scale = next;
    view.classList.toggle("zoomed", scale > 1);
    view.style.aspectRatio = scale > 1 ? `${picture.naturalWidth} / ${picture.naturalHeight}` : "";
    picture.style.width = `${scale * 100}%`;
    view.scrollTo(left - x, top - y);
  }

  for (const button of frame.querySelectorAll("[data-zoom]")) {
    const steps = Number(button.dataset.zoom);
    button.addEventListener("click", () => zoomTo(steps ? scale * STEP ** steps : 1));
  }
  view.addEventListener("dblclick", (event) => {
    const corner = view.getBoundingClientRect();
    zoomTo(scale * STEP, event.clientX - corner.left, event.clientY - corner.top);
  });
  view.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) view.scrollBy(-event.movementX, -event.movementY);
  });
  picture.draggable = false;
  frame.querySelector(".zoom-buttons").hidden = false;
}
