// Dragging links and folders, and dropping a file. Every action here also has a plain form.
let dragged = null;

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.("[data-url], [data-folder]") ?? null;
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
  const form = document.getElementById("dragged");
  form.elements.to.value = target.dataset.folder;
  if (dragged.dataset.url) {
    form.elements.url.value = dragged.dataset.url;
  } else {
    form.elements.folder.value = dragged.dataset.folder;
    form.action = form.dataset.nest;
  }
  form.submit();
});
