// The reason for an exclusion, on the report and in the chat.
import { send } from "../milaan.js";

/** Whether one was pressed or typed. If not, the field asks for it. */
export function reasonIn(form, body) {
  const isGiven = body.getAll("reason").some((reason) => reason.trim());
  if (!isGiven) form.querySelector('input[name="reason"]').focus();
  return isGiven;
}

// <form data-explained="Saved"> gives way to those words.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.explained) return;
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  if (!reasonIn(form, body)) return;
  try {
    await send(form.action, { method: "POST", body });
    form.textContent = form.dataset.explained;
  } catch (error) {
    alert(error.message);
  }
});
