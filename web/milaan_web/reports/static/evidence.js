// What works wherever a piece of a report is shown: linked words, and the PDF button.
import { pause, send } from "../milaan.js";

// Moves only the partner's own box, so that the word under the pointer stays where it is.
function reveal(partner) {
  const box = partner.closest(".prose");
  const [word, frame] = [partner.getBoundingClientRect(), box.getBoundingClientRect()];
  if (word.top >= frame.top && word.bottom <= frame.bottom) return;
  box.scrollTo({ top: box.scrollTop + word.top - frame.top - frame.height / 2, behavior: "smooth" });
}

document.addEventListener("pointerover", (event) => {
  for (const word of document.querySelectorAll("mark.lit")) word.classList.remove("lit");
  const word = event.target.closest("mark[data-link]");
  const pair = word?.closest(".sides, .twins").querySelectorAll(`[data-link="${word.dataset.link}"]`);
  for (const partner of pair ?? []) {
    partner.classList.add("lit");
    if (partner.parentElement !== word.parentElement) reveal(partner);
  }
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-pdf]");
  if (!button || button.ariaBusy === "true") return;
  const label = button.textContent;
  button.ariaBusy = "true";
  button.textContent = button.dataset.busy;
  try {
    let pdf = await (await send(button.dataset.pdf, { method: "POST" })).json();
    while (pdf.status === "queued" || pdf.status === "running") {
      await pause(300);
      pdf = await (await send(pdf.url)).json();
    }
    if (pdf.status === "failed") throw new Error(pdf.error);
    Object.assign(document.createElement("a"), { href: pdf.file, download: "" }).click();
  } catch (error) {
    window.alert(error.message);
  } finally {
    button.ariaBusy = "false";
    button.textContent = label;
  }
});
