// Ticking and dragging links, dragging folders, and dropping a file. Every action here also has a plain form.
let dragged = null;

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.("[data-link], [data-folder]") ?? null;
});
document.addEventListener("dragend", () => { dragged = null; });

function targetOf(event) {
  if (dragged) return event.target.closest?.("[data-folder]");
  return event.dataTransfer.types.includes("Files") ? document.querySelector("form.drop") : null;
}

document.addEventListener("dragover", (event) => {
  const target = targetOf(event);
  if (target && target !== dragged) {
    event.preventDefault();
    target.classList.add("over");
  }
});
document.addEventListener("dragleave", (event) => targetOf(event)?.classList.remove("over"));

document.addEventListener("drop", (event) => {
  const target = targetOf(event);
  if (!target) return;
  event.preventDefault();
  if (!dragged) {
    target.elements.file.files = event.dataTransfer.files;
    target.submit();
    return;
  }
  if (dragged.dataset.folder) moveFolder(dragged.dataset.folder, target.dataset.folder);
  else moveLinks(dragged.querySelector("input"), target.dataset.folder);
});

function moveFolder(folder, to) {
  const form = document.getElementById("dragged");
  form.elements.folder.value = folder;
  form.elements.to.value = to;
  form.submit();
}

// A ticked link takes the other ticked ones along. Any other goes alone.
function moveLinks(box, to) {
  if (!box.checked) {
    for (const other of box.form.querySelectorAll("[name=link]")) other.checked = other === box;
  }
  box.form.elements.to.value = to;
  box.form.elements.new.value = "";
  box.form.requestSubmit();
}

// After a move, the page opens where it was, with the focus on the link that followed.
document.addEventListener("submit", ({ target, submitter }) => {
  if (target.id !== "ticked") return;
  const boxes = [...target.querySelectorAll("[data-link] > input")];
  const suggested = submitter?.closest("[data-link]");
  const isLeaving = (box) => (suggested ? suggested.contains(box) : box.checked);
  const next = boxes.slice(boxes.findLastIndex(isLeaving) + 1)[0] ?? boxes.findLast((box) => !isLeaving(box));
  sessionStorage.setItem("place", JSON.stringify([next?.value, next?.getBoundingClientRect().top]));
});

const [nextLink, nextTop] = JSON.parse(sessionStorage.getItem("place")) ?? [];
sessionStorage.removeItem("place");
const following = [...document.querySelectorAll("[data-link] > input")].find((box) => box.value === nextLink);
if (following) {
  following.focus({ preventScroll: true });
  scrollBy(0, following.getBoundingClientRect().top - nextTop);
}

// Enter in a pile's field would otherwise press its first suggestion.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".pile input")) return;
  event.preventDefault();
  if (event.target.name === "new") event.target.form.requestSubmit();
});

document.addEventListener("change", (event) => {
  if (!event.target.matches("[data-all]")) return;
  const boxes = event.target.form.querySelectorAll("[name=link]:not(details:not([open]) *)");
  for (const box of boxes) box.checked = event.target.checked;
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#ticked [type=checkbox]")) return;
  event.preventDefault();
  event.target.form.elements.to.focus();
});

// The list of folders scrolls by itself, and would start at its top on every page.
const current = document.querySelector(".folders [aria-current]");
if (current) {
  const list = current.closest(".folders");
  list.scrollTop += current.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 3;
}
