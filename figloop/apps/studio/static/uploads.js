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
      if (file.size > MAX_BYTES) throw new Error(`${file.name} is larger than 100 MB. Use the command line.`);
      await show(fetch(`${root}uploads?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file }));
    } catch (error) {
      alert.textContent += `${error.message} `;
    }
  }
  form.ariaBusy = null;
  button.disabled = false;
  document.querySelector("#request").focus();
}

export async function startUploads() {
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
