// Keeps the user's place: the round that is shown, and a remark that came to nothing.
const KEY = `${location.pathname}#sent`;

export function rememberRemark(field) {
  const { value, selectionStart, selectionEnd } = field;
  sessionStorage.setItem(KEY, JSON.stringify({ value, selectionStart, selectionEnd, mark: sessionStorage.getItem("remark") }));
}

function bringBack(sent) {
  const field = document.querySelector("#request");
  if (!field || field.value) return;
  field.value = sent.value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus({ preventScroll: true });
  field.setSelectionRange(sent.selectionStart, sent.selectionEnd);
  if (sent.mark) sessionStorage.setItem("remark", sent.mark);
}

let scrolledTo;

export function keepPlace() {
  const state = document.querySelector("#heading")?.dataset;
  if (!state) return;
  const strip = document.querySelector("#strip");
  const current = strip.querySelector("[aria-current]");
  if (current && current.id !== scrolledTo) {
    strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
    scrolledTo = current.id;
  }
  if (!state.idle) return;
  // From now on the address names the round, so that a change from elsewhere does not move it.
  const address = new URL(location);
  if (state.shown && !address.searchParams.has("round")) {
    address.searchParams.set("round", state.shown);
    address.searchParams.delete("from");
    history.replaceState(null, "", address);
  }
  const sent = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (sent && state.dropped) bringBack(sent);
}
