import { send } from "../milaan.js";

const POLL_MILLISECONDS = 700;

/** Shows how far the class is, and the whole page afresh once it is checked. */
async function follow(panel) {
  while (panel.querySelector("[data-busy]")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const html = await send(panel.dataset.source).then((response) => response.text(), () => null);
    if (html === null) continue;
    panel.innerHTML = html;
    // A reload would drop files that are chosen but not yet sent.
    const isChoosing = [...document.querySelectorAll("[type=file]")].some((input) => input.value);
    if (!panel.querySelector("[data-busy]") && !isChoosing) location.reload();
  }
}

/** Saves without leaving the place in the table. */
async function saveVerdict(form) {
  const problem = document.getElementById("problem");
  try {
    await send(form.action, { method: "POST", body: new FormData(form) });
    for (const option of form.verdict.options) option.defaultSelected = option.selected;
    form.dataset.verdict = "saved";
    problem.hidden = true;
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

const panel = document.getElementById("progress");
if (panel) follow(panel);
