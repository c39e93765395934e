// Sends messages and follows their progress without leaving the page.
import { droppedFiles } from "../dropping.js";
import { localiseTimes, parsePage, pause, send } from "../milaan.js";
import "../reports/evidence.js";
import "../reports/reasons.js";

const byId = (id) => document.getElementById(id);
const [composer, text, thread, problem] = ["composer", "text", "thread", "problem"].map(byId);
const onPhone = matchMedia("(max-width: 52rem)").matches;
let attached = [];
let isSending = false;
// Each message starts a new round of polling, and ends the one before.
let round = 0;

// A Send that is repeated after a lost reply has the key of the first, and is taken once.
let lastSend = {};

function keyFor(action, body) {
  const parts = [...body].map(([name, v]) => (v instanceof File ? [v.name, v.size, v.lastModified] : [name, v]));
  // An empty file field is a nameless file, made anew each time.
  const message = JSON.stringify([action, parts.filter(([name]) => name !== "")]);
  if (lastSend.message !== message) lastSend = { message, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return lastSend.key;
}

function complain(error) {
  problem.textContent = error?.message ?? "";
  problem.hidden = !error;
}

function showLatest() {
  // From its top, since an answer may be taller than the window.
  [...thread.querySelectorAll(".turn")].at(-1)?.scrollIntoView({ block: "start" });
}

function settle() {
  const latest = [...thread.querySelectorAll(".answer p")].findLast((p) => p.matches(":first-child"));
  const words = latest?.textContent.replace(/\s+/g, " ") ?? "";
  if (byId("spoken").textContent !== words) byId("spoken").textContent = words;
}

async function follow() {
  const mine = ++round;
  const started = Date.now();
  let shown = "";
  for (let first; (first = thread.querySelector("[data-pending]")); ) {
    // Quick while a short check may be about to finish, then easier on the server.
    await pause(document.hidden ? 4000 : Math.min(4000, 100 + (Date.now() - started) / 10));
    let html;
    try {
      html = await (await send(`${location.pathname}/turns?first=${first.dataset.turn}`)).text();
    } catch (error) {
      complain(error);
      if (error.status < 500 || mine !== round) return;
      shown = "";
      await pause(2000);
      continue;
    }
    if (mine !== round) return;
    if (html === shown) continue;
    if (!shown) complain(null);
    shown = html;
    const atEnd = innerHeight + scrollY >= document.documentElement.scrollHeight - 200;
    while (first.nextElementSibling) first.nextElementSibling.remove();
    first.outerHTML = html;
    byId("against").value = byId("end").dataset.against;
    settle();
    if (atEnd) showLatest();
  }
}

async function open(url) {
  const page = parsePage(await (await send(url)).text());
  for (const id of ["thread", "history", "against"]) {
    byId(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  byId("against").value = byId("end").dataset.against;
  composer.action = byId("ask").action = url;
  if (location.pathname !== url) history.pushState(null, "", url);
  localiseTimes(byId("history"));
  arrive();
}

function arrive() {
  if (onPhone) byId("history").querySelector("details").open = false;
  settle();
  showLatest();
  follow();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form !== composer && form.id !== "ask") return;
  event.preventDefault();
  if (isSending || (form === composer && !text.value.trim() && !attached.length)) return;
  const body = new FormData(form, event.submitter);
  const button = byId("send");
  const label = button.textContent;
  if (form === composer) attached.forEach((file) => body.append("files", file));
  isSending = text.readOnly = true;
  button.textContent = composer.dataset.sending;
  complain(null);
  try {
    const action = event.submitter?.hasAttribute("formaction") ? event.submitter.formAction : form.action;
    body.set("once", keyFor(action, body));
    const { url } = await (await send(action, { method: "POST", body })).json();
    lastSend = {};
    // Only now, so that a message that was refused stays in the box.
    if (form === composer) {
      text.value = "";
      attach([]);
    }
    await open(url);
  } catch (error) {
    complain(error);
  } finally {
    isSending = text.readOnly = false;
    button.textContent = label;
    if (!onPhone) text.focus({ preventScroll: true });
  }
});

text.addEventListener("keydown", (event) => {
  // Enter also ends a word in a Hindi input method, and is a phone's only way to a new line.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  if (matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  composer.requestSubmit();
});

function attach(files) {
  attached = files;
  const chips = files.map((file) => {
    const chip = Object.assign(document.createElement("button"), {
      type: "button",
      className: "attachment",
      textContent: file.name,
      ariaLabel: `${composer.dataset.remove}: ${file.name}`,
    });
    chip.addEventListener("click", () => attach(attached.filter((other) => other !== file)));
    return chip;
  });
  byId("attached").replaceChildren(...chips);
  byId("attached").hidden = !files.length;
  if (!onPhone) text.focus({ preventScroll: true });
}

byId("files").addEventListener("change", ({ target }) => {
  attach([...attached, ...target.files]);
  target.value = "";
});

text.addEventListener("paste", (event) => {
  // Word puts a picture of the text beside the text itself.
  const { files, types } = event.clipboardData;
  if (!files.length || types.includes("text/plain")) return;
  event.preventDefault();
  attach([...attached, ...files]);
});

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.querySelector(".chat").classList.toggle("dropping", name === "dragover");
    if (name !== "drop") return;
    const dropped = await droppedFiles(event.dataTransfer);
    attach([...attached, ...dropped]);
  });
}

addEventListener("popstate", () => location.hash || location.reload());
arrive();
