import { droppedFiles } from "../dropping.js";
import { parsePage, pause, poll, send } from "../milaan.js";

const POLL_MILLISECONDS = 700;

/** Shows how far the class is, and the whole page afresh once it is checked. */
async function follow(panel) {
  while (panel.querySelector("[data-busy]")) {
    await pause(POLL_MILLISECONDS);
    const html = await poll(panel.dataset.source);
    if (html === null) continue;
    panel.innerHTML = html;
    // A reload would drop files that are chosen but not yet sent.
    const isChoosing = [...document.querySelectorAll("[type=file]")].some((input) => input.value);
    if (!panel.querySelector("[data-busy]") && !isChoosing) location.reload();
  }
}

let latestCount = 0;

/** The tiles and the menu of filters count verdicts. */
async function recount() {
  const count = ++latestCount;
  const html = await poll(location.href);
  if (html === null || count !== latestCount) return;
  const page = parsePage(html);
  document.querySelector(".tiles").replaceWith(page.querySelector(".tiles"));
  for (const option of page.querySelector("[name=show]").options) {
    document.querySelector("[name=show]").options[option.index].text = option.text;
  }
}

/** Saves without leaving the place in the table. */
async function saveVerdict(form) {
  const problem = document.getElementById("problem");
  try {
    await send(form.action, { method: "POST", body: new FormData(form) });
    for (const option of form.verdict.options) option.defaultSelected = option.selected;
    form.dataset.verdict = "saved";
    form.querySelector(".moved")?.remove();
    problem.hidden = true;
    recount();
  } catch (error) {
    form.reset();
    Object.assign(problem, { textContent: error.message, hidden: false }).scrollIntoView();
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if ("verdict" in form.dataset) {
    event.preventDefault();
    saveVerdict(form);
  } else if (form.dataset.uploading) {
    form.querySelector(".primary").textContent = form.dataset.uploading;
  }
});

/** A file input takes neither a folder nor what is dropped beside it. */
function takeDrops(main) {
  for (const name of ["dragover", "drop"]) {
    document.addEventListener(name, async (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (name !== "drop") return;
      const input = event.target.closest("[type=file]") ?? main;
      const chosen = new DataTransfer();
      for (const file of await droppedFiles(event.dataTransfer)) chosen.items.add(file);
      input.files = chosen.files;
      input.closest("details")?.setAttribute("open", "");
      input.focus();
    });
  }
}

// Back may bring the page as it was left, without a verdict that was given on a report since.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

// Ticking a collection means that only the ticked ones are searched.
document.querySelector("[data-sources] .ticks")?.addEventListener("change", (event) => {
  event.target.form.elements.search.value = "chosen";
});

const dropArea = document.querySelector("input.drop");
if (dropArea) takeDrops(dropArea);
const panel = document.getElementById("progress");
if (panel) follow(panel);
