// Keeps the #live part of a page current for as long as something in it is marked as busy.
import { localiseTimes, parsePage, poll } from "../milaan.js";

const POLL_MILLISECONDS = 1500;
const live = document.getElementById("live");
let shown;

async function refresh() {
  const html = await poll(location.href);
  const fresh = parsePage(html ?? "").getElementById("live");
  if (fresh && fresh.textContent !== shown) {
    shown = fresh.textContent;
    live.replaceChildren(...fresh.childNodes);
    localiseTimes(live);
  }
  follow();
}

function follow() {
  if (live?.querySelector("[data-busy]:not(button)")) setTimeout(refresh, POLL_MILLISECONDS);
}

follow();
