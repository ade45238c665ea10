// Telling the reader what has changed or failed, without moving the page or losing their input.
const NEWS_EVERY_MS = 20_000;
const toast = document.getElementById("toast");
const shownVersion = document.querySelector("[data-version]")?.dataset.version;
const editedForms = new Set();
let unreachable = false;

function announce(text, offerReload = true) {
  if (toast.firstChild?.textContent === text) return;
  toast.replaceChildren(text);
  if (!offerReload) return;
  const button = Object.assign(document.createElement("button"), { textContent: "Show" });
  button.addEventListener("click", () => location.reload());
  toast.append(button);
}

function setUnreachable(now) {
  if (now) announce("shluk does not answer, so this page is not up to date. Is it still running?", false);
  else if (unreachable) toast.replaceChildren();
  unreachable = now;
}

async function checkNews() {
  if (document.hidden || toast.dataset.after === undefined) return;
  const answer = await fetch(`/news?after=${toast.dataset.after}`).catch(() => null);
  setUnreachable(!answer);
  if (!answer?.ok) return;
  const count = (await answer.json()).new;
  if (count) announce(count === 1 ? "1 new article" : `${count} new articles`);
}
setInterval(checkNews, NEWS_EVERY_MS);
document.addEventListener("visibilitychange", checkNews);

document.addEventListener("input", (event) => editedForms.add(event.target.form));
document.addEventListener("htmx:sendError", () => setUnreachable(true));
document.addEventListener("htmx:afterOnLoad", () => setUnreachable(false));

// A task has something new to show.
document.addEventListener("htmx:afterSettle", () => {
  const version = document.querySelector("[data-version]")?.dataset.version;
  if (version === shownVersion) return;
  if (editedForms.size) announce("The task has new results.");
  else location.reload();
});
