import { droppedFiles } from "../dropping.js";
import { poll, send } from "../milaan.js";

const POLL_MILLISECONDS = 1000;

function chooseDocuments(form) {
  const all = document.getElementById("choose-all");
  const boxes = [...form.querySelectorAll('[name="document"]')];
  const update = (event) => {
    if (event?.target === all) for (const box of boxes) box.checked = all.checked;
    all.checked = boxes.every((box) => box.checked);
    document.getElementById("delete-chosen").disabled = !boxes.some((box) => box.checked);
  };
  form.addEventListener("change", update);
  update();
}

const sizeOf = (files) => files.reduce((sum, file) => sum + file.size, 0);

/** An item of a DSpace export becomes one document, so its folder must travel in one request. */
function units(files) {
  const folderOf = (file) => file.name.slice(0, file.name.lastIndexOf("/") + 1);
  const descriptions = files.filter((file) => /(^|\/)dublin_core\.xml$/.test(file.name));
  const items = new Map(descriptions.map((file) => [folderOf(file), []]));
  const others = [];
  for (const file of files) items.get(folderOf(file))?.push(file) ?? others.push([file]);
  return [...items.values(), ...others];
}

/** Packs files into requests that each stay well within the server's limits. */
function batches(files) {
  const packed = [];
  for (const unit of units(files)) {
    const last = packed.at(-1);
    if (last && sizeOf(last) + sizeOf(unit) <= 20e6 && last.length + unit.length <= 100) last.push(...unit);
    else packed.push(unit);
  }
  return packed;
}

function takeUploads(form, refresh) {
  const bar = form.querySelector("progress");
  const problems = form.querySelector("[role=alert]");
  const stay = (event) => event.preventDefault();

  async function upload(files) {
    Object.assign(bar, { hidden: false, max: files.length, value: 0 });
    problems.replaceChildren();
    window.addEventListener("beforeunload", stay);
    for (const batch of batches(files)) {
      const body = new FormData();
      for (const file of batch) body.append("files", file);
      if (form.elements.replace.checked) body.append("replace", "1");
      try {
        if (sizeOf(batch) > Number(form.dataset.limit)) throw new Error(form.dataset.tooLarge);
        await send(form.action, { method: "POST", body });
      } catch (error) {
        const line = `${batch.map((file) => file.name).join(", ")}: ${error.message}`;
        problems.append(Object.assign(document.createElement("p"), { textContent: line }));
      }
      bar.value += batch.length;
      refresh();
    }
    window.removeEventListener("beforeunload", stay);
    bar.hidden = true;
  }

  form.addEventListener("change", (event) => {
    upload([...event.target.files].map((file) => new File([file], file.webkitRelativePath || file.name)));
    form.reset();
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    form.classList.remove("over");
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    upload(await droppedFiles(event.dataTransfer));
  });
}

/** Keeps the list of imports current while any is unfinished. Returns a function that updates it now. */
function followImports(panel) {
  let timer;
  let shown;
  const schedule = () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, POLL_MILLISECONDS);
  };
  async function refresh() {
    const html = await poll(panel.dataset.source);
    if (html !== null && html !== shown) {
      const focused = document.activeElement.form?.getAttribute("action");
      panel.innerHTML = shown = html;
      if (focused) panel.querySelector(`form[action="${focused}"] button`)?.focus();
    }
    if (html === null || panel.querySelector("[data-busy]")) schedule();
  }
  if (panel.querySelector("[data-busy]")) schedule();
  return refresh;
}

if (document.getElementById("choose-all")) chooseDocuments(document.getElementById("documents"));
const panel = document.getElementById("imports");
if (panel) takeUploads(document.getElementById("upload"), followImports(panel));
