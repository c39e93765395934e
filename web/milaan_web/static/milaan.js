// Behaviour that every page shares. Pages ask for it with data attributes.

/** fetch() with the CSRF token. A failure throws an Error that carries the server's message. */
export async function send(url, options = {}) {
  const token = document.querySelector('meta[name="csrf-token"]').content;
  const headers = { "X-CSRFToken": token, "X-Requested-With": "fetch", ...options.headers };
  const unreachable = document.body.dataset.unreachable;
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Error(unreachable);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw Object.assign(new Error(body?.error?.message ?? unreachable), { status: response.status });
}

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

export const parsePage = (html) => new DOMParser().parseFromString(html, "text/html");

/** HTML that is asked for again and again. Null if the server is away for now. */
export async function poll(url, options) {
  try {
    return await (await send(url, options)).text();
  } catch (error) {
    // It is deleted, or the sign-in has ended. The page itself will say which.
    if (error.status < 500) location.reload();
    return null;
  }
}

// <form data-confirm="Question?"> asks before it is sent.
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !window.confirm(question)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// <select data-submit> and the like send their form when they change.
document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit]")) event.target.form.requestSubmit();
});

// <button data-copy="ID" data-copied="Copied"> copies the value of that input.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  document.getElementById(button.dataset.copy).select();
  // navigator.clipboard is missing on plain HTTP, which is how a school's own network serves.
  if (document.execCommand("copy")) button.textContent = button.dataset.copied;
});

/** Shows each <time> under `root` in the viewer's own time zone. */
export function localiseTimes(root) {
  const locale = `${document.documentElement.lang}-IN`;
  const format = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
  for (const time of root.querySelectorAll("time[datetime]")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}

localiseTimes(document);
