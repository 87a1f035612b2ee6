// The box that the user draws on the figure, kept as shares of its width and height.
const STEP = 0.02;
const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };
const clamp = (share) => Math.min(1, Math.max(0, share));
const figure = () => document.querySelector("#shown[tabindex] .figure");
const place = () => `${location.pathname}#${figure()?.dataset.round}`;

function mark() {
  const kept = JSON.parse(sessionStorage.getItem("remark"));
  return kept?.place === place() ? kept.box : null;
}

function setMark(box) {
  sessionStorage.setItem("remark", JSON.stringify({ place: place(), box: box?.map(clamp) ?? null }));
  draw();
}

function draw() {
  document.querySelector(".mark")?.remove();
  const box = mark();
  document.querySelector("#marked").hidden = !box;
  if (!box) return;
  const outline = Object.assign(document.createElement("span"), { className: "mark" });
  outline.style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map((share) => `${100 * share}%`).join(" ");
  figure().append(outline);
}

export function markedBox() {
  const image = figure()?.querySelector("img");
  return mark()?.map((share, edge) => share * image.getAttribute(edge % 2 ? "height" : "width")) ?? null;
}

function drag(start) {
  if (start.button || !figure()?.contains(start.target)) return;
  start.preventDefault();
  const frame = figure().getBoundingClientRect();
  const at = (event) => [(event.clientX - frame.left) / frame.width, (event.clientY - frame.top) / frame.height];
  const [x0, y0] = at(start);
  const dragging = new AbortController();
  const options = { signal: dragging.signal };
  setMark(null);
  document.addEventListener("pointermove", (event) => {
    const [x, y] = at(event);
    const isABox = Math.abs(x - x0) > 0.005 && Math.abs(y - y0) > 0.005;
    setMark(isABox ? [Math.min(x, x0), Math.min(y, y0), Math.max(x, x0), Math.max(y, y0)] : null);
  }, options);
  document.addEventListener("pointercancel", () => dragging.abort(), options);
  document.addEventListener("pointerup", () => {
    dragging.abort();
    if (mark()) document.querySelector("#request").focus();
  }, options);
}

function press(event) {
  if (event.key === "Escape") return setMark(null);
  if (event.target.id !== "shown") return;
  const box = mark();
  if (event.key === "Enter") {
    event.preventDefault();
    return box ? document.querySelector("#request").focus() : setMark([0.35, 0.35, 0.65, 0.65]);
  }
  if (!box || !(event.key in ARROWS)) return;
  event.preventDefault();
  const moved = box.map((share, edge) => (event.shiftKey && edge < 2 ? share : clamp(share + ARROWS[event.key][edge % 2])));
  if (moved[2] - moved[0] > STEP && moved[3] - moved[1] > STEP) setMark(moved);
}

export function startMarking() {
  document.addEventListener("pointerdown", drag);
  document.addEventListener("keydown", press);
  document.querySelector("#marked button").addEventListener("click", () => setMark(null));
  return draw;
}
