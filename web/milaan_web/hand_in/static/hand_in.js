import { parsePage, pause, poll } from "../milaan.js";

// Too much is refused here, before a phone has spent minutes on sending it.
const files = document.querySelector("input[type=file]");
files?.addEventListener("change", () => {
  const bytes = [...files.files].reduce((sum, file) => sum + file.size, 0);
  const { maxBytes, maxFiles, limits } = files.dataset;
  files.setCustomValidity(bytes > maxBytes || files.files.length > maxFiles ? limits : "");
  files.reportValidity();
});

// The receipt is shown again once the files have been read.
if (document.getElementById("reading")) {
  // Inside a learning platform, a form asks for it.
  const again = document.getElementById("again");
  const request = again ? [again.action, { method: "POST", body: new FormData(again) }] : [location.pathname];
  for (let wait = 1000; ; wait = Math.min(wait * 1.3, 10000)) {
    await pause(wait);
    const page = await poll(...request);
    if (page && !parsePage(page).getElementById("reading")) break;
  }
  if (again) again.submit();
  else location.assign(location.pathname);
}
