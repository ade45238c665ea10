// The filter form. It works without this, which only spares steps.
const filters = document.querySelector("form.filters");

if (filters) {
  const { since, from, until } = filters.elements;
  if (matchMedia("(max-width: 44rem)").matches) filters.querySelector(".more").open = false;

  // A time is a span or dates, never both. These run before htmx sends the form.
  since.addEventListener("change", () => {
    if (since.value !== "dates") from.value = until.value = "";
    else filters.querySelector(".more").open = true;
  });
  for (const day of [from, until]) {
    day.addEventListener("change", () => { if (day.value) since.value = "dates"; });
  }

  // There may be thousands of publishers, so they are fetched when wanted.
  for (const field of filters.querySelectorAll("[list=publishers]")) {
    field.addEventListener("focus", async () => {
      if (field.list.options.length) return;
      const answer = await fetch("/publishers/names").catch(() => null);
      if (answer?.ok) field.list.replaceChildren(...(await answer.json()).map((name) => new Option(name)));
    });
  }
}
