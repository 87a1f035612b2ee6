const root = document.body.dataset.root;
const MAX_BYTES = 100 * 2 ** 20;

export const uploadIds = () => [...document.querySelectorAll("[data-upload]")].map((each) => each.dataset.upload);
const remember = () => sessionStorage.setItem("start", JSON.stringify(uploadIds()));

async function show(asking) {
  const reply = await asking;
  if (!reply.ok) throw new Error(await reply.text());
  document.querySelector("#previews").insertAdjacentHTML("beforeend", await reply.text());
  remember();
}

async function send(files) {
  const form = document.querySelector("#start");
  const [alert, button] = [form.querySelector(".alert"), form.querySelector(".primary")];
  alert.textContent = "";
  form.ariaBusy = "true";
  button.disabled = true;
  for (const file of files) {
    try {
      if (file.size > MAX_BYTES) throw new Error(`${file.name} is larger than 100 MB. Aggregate or sample it.`);
      await show(fetch(`${root}uploads?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file }));
    } catch (error) {
      alert.textContent += `${error.message} `;
    }
  }
  form.ariaBusy = null;
  button.disabled = false;
  document.querySelector("#request").focus();
}

// Until the preview has followed an answer, the run would start without it.
async function choose({ target }) {
  const preview = target.closest("[data-upload]");
  if (!preview) return;
  const pairs = (key) => Object.fromEntries([...preview.querySelectorAll(`[data-${key}]`)].map((each) => [each.dataset[key], each.value]));
  const body = JSON.stringify({ ...pairs("choice"), read_as: pairs("column") });
  const [alert, button] = [document.querySelector("#start .alert"), document.querySelector("#start .primary")];
  button.disabled = preview.inert = true;
  try {
    const reply = await fetch(`${root}uploads/${preview.dataset.upload}/choices`, { method: "POST", body });
    alert.textContent = reply.ok ? "" : await reply.text();
    preview.outerHTML = await (reply.ok ? reply : await fetch(`${root}uploads/${preview.dataset.upload}`)).text();
    if (document.activeElement === document.body) document.getElementById(target.id)?.focus();
  } finally {
    button.disabled = preview.inert = false;
  }
}

export async function startUploads() {
  document.querySelector("#previews").addEventListener("change", choose);
  document.querySelector("#previews").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    event.target.blur();
  });
  document.querySelector("#files").addEventListener("change", ({ target }) => {
    send([...target.files]);
    target.value = "";
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    send([...event.dataTransfer.files]);
  });
  document.addEventListener("click", ({ target }) => {
    if (!("remove" in target.dataset)) return;
    target.closest("[data-upload]").remove();
    remember();
    document.querySelector("#files").focus();
  });
  for (const id of JSON.parse(sessionStorage.getItem("start")) ?? []) await show(fetch(`${root}uploads/${id}`)).catch(remember);
}
