// Shows the value of the bar or point under the pointer.
const REACH = 14;
const asked = new Map();

function spotsAt(address) {
  if (!asked.has(address)) asked.set(address, fetch(address).then((reply) => (reply.ok ? reply.json() : []), () => []));
  return asked.get(address);
}

async function point({ target, clientX, clientY, buttons }) {
  const tip = document.querySelector("#tip");
  const figure = !buttons && target.closest?.("#shown[data-spots] .figure");
  const spots = figure ? await spotsAt(figure.parentNode.dataset.spots) : [];
  tip.hidden = true;
  if (!spots.length) return;
  const frame = figure.getBoundingClientRect();
  const scale = figure.querySelector("img").getAttribute("width") / frame.width;
  const [x, y] = [(clientX - frame.left) * scale, (clientY - frame.top) * scale];
  const gap = ({ box }) => Math.hypot(Math.max(box[0] - x, 0, x - box[2]), Math.max(box[1] - y, 0, y - box[3]));
  const spot = spots.reduce((nearest, each) => (gap(each) <= gap(nearest) ? each : nearest));
  if (gap(spot) > REACH * scale) return;
  const number = (text) => (isNaN(text) ? text : Number(text).toLocaleString("en", { maximumSignificantDigits: 7 }));
  const rows = spot.rows ? ` · ${spot.rows.toLocaleString("en")} ${spot.rows === 1 ? "row" : "rows"}` : "";
  tip.textContent = `${spot.series} at ${spot.x}: ${number(spot.y)}${rows}`;
  tip.hidden = false;
  tip.style.translate = `${Math.min(clientX + 12, innerWidth - tip.offsetWidth - 4)}px ${clientY + 16}px`;
}

export const startPointing = () => document.addEventListener("pointermove", point);
