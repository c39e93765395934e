// Shows a chosen passage, and applies a form, without leaving the page.
import { localiseTimes, parsePage, pause, poll, send } from "../milaan.js";
import "./evidence.js";
import { reasonIn } from "./reasons.js";

const byId = (id) => document.getElementById(id);
let latestChoice = 0;
let saving = Promise.resolve();

function markCurrent(number) {
  for (const piece of document.querySelectorAll(".passage[aria-current]")) piece.ariaCurrent = null;
  for (const piece of document.querySelectorAll(`.passage[data-passage="${number}"]`)) {
    piece.ariaCurrent = "true";
  }
  history.replaceState(null, "", number ? `?passage=${number}` : location.pathname);
}

// `clicked` says that the reader is looking at these words in the document already.
async function choose(number, part = "1", clicked = null) {
  const choice = ++latestChoice;
  const html = await (await send(`?passage=${number}&part=${part}`)).text();
  if (choice !== latestChoice) return;
  const chosen = byId("chosen");
  chosen.innerHTML = html;
  chosen.hidden = false;
  markCurrent(number);
  const opening = document.querySelector(`.passage[data-passage="${number}"][data-part="${part}"]`);
  (clicked ?? opening ?? byId(`p${number}`))?.scrollIntoView({ block: "nearest" });
  chosen.parentElement.scrollTop = chosen.scrollTop = 0;
  chosen.focus({ preventScroll: true });
}

// Another tab's exclusion may have taken the passage away. The whole page then says so.
function showFailure(error, link) {
  if (error.status === 404) location.assign(link.getAttribute("href"));
  else alert(error.message);
}

function close() {
  const passage = document.querySelector(".passage[aria-current]");
  byId("chosen").hidden = true;
  markCurrent(null);
  passage?.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-passage], [data-close]");
  for (const menu of document.querySelectorAll(".menu")) if (!menu.contains(event.target)) menu.open = false;
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const { passage, part } = link.dataset;
  if (passage) choose(passage, part, link.closest(".passage")).catch((error) => showFailure(error, link));
  else close();
});

document.addEventListener("keydown", (event) => {
  const chosen = byId("chosen");
  if (chosen.hidden || event.altKey || byId("why")?.open || event.target.matches("input, textarea, select")) return;
  if (event.key === "Escape") close();
  if (event.key === "ArrowLeft") chosen.querySelector('[rel="prev"]')?.click();
  if (event.key === "ArrowRight") chosen.querySelector('[rel="next"]')?.click();
});

// The pictures of pages stay, and only their highlights change.
function redraw(page, id) {
  const fresh = page.getElementById(id);
  for (const picture of fresh.querySelectorAll(".sheet img")) {
    picture.replaceWith(byId(picture.parentElement.id)?.querySelector("img") ?? picture);
  }
  byId(id).replaceChildren(...fresh.childNodes);
}

async function awaitHighlights() {
  for (let wait = 500; document.querySelector("[data-mapping]"); wait = Math.min(wait * 1.5, 5000)) {
    await pause(wait);
    const html = await poll(location.pathname);
    if (html) redraw(parsePage(html), "document");
  }
}

// The rules as they are stored now. One that was changed since they were sent stays, and goes next.
function showRules(page, form, sent) {
  const present = new FormData(form);
  for (const { name, value, checked } of page.getElementById(form.id).querySelectorAll("input")) {
    if (present.get(name) === sent.get(name)) Object.assign(form.elements[name] ?? {}, { value, checked });
  }
}

async function save(form, body, parts) {
  const html = await (await send(form.action, { method: "POST", body })).text();
  const page = parsePage(html);
  if (form.id === "exclusions") showRules(page, form, body);
  const focused = document.activeElement;
  localiseTimes(page);
  for (const id of parts) redraw(page, id);
  // Passages may have new numbers now.
  if (parts.includes("chosen")) close();
  if (!focused.isConnected) {
    (byId(focused.id) ?? byId(parts.includes("sharing") ? "sharing" : "sources")).focus({ preventScroll: true });
  }
}

function askWhy({ name, value }) {
  const form = byId("why").querySelector("form");
  form.reset();
  form.elements.exclude_source.value = form.elements.exclude_match.value = "";
  form.elements[name].value = value;
  byId("why").showModal();
  // A phone's keyboard would cover the buttons.
  form.querySelector("[data-first]").focus();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.refresh || event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  if (event.submitter?.name.startsWith("exclude_")) return askWhy(event.submitter);
  const body = new FormData(form, event.submitter);
  if (form.closest("#why")) {
    if (!reasonIn(form, body)) return;
    byId("why").close();
  }
  const parts = form.dataset.refresh.split(" ");
  const busy = byId(parts[0]);
  busy.ariaBusy = "true";
  saving = saving
    // The rules are read when their turn comes, since the answer before may change them.
    .then(() => save(form, form.id === "exclusions" ? new FormData(form, event.submitter) : body, parts))
    .catch((error) => alert(error.message))
    .finally(() => (busy.ariaBusy = "false"));
});

document.addEventListener("input", (event) => {
  const status = event.target.form?.querySelector("[data-unsaved]");
  if (status) status.textContent = status.dataset.unsaved;
});

const opened = new URLSearchParams(location.search).get("passage");
if (Number(opened) && !byId("chosen").hidden) {
  markCurrent(Number(opened));
  byId(`p${Number(opened)}`)?.scrollIntoView({ block: "nearest" });
}
awaitHighlights();
