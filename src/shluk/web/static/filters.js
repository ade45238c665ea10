// The forms work without this, which only spares steps.
const filters = document.querySelector("form.filters");

if (filters) {
  const { since, from, until } = filters.elements;

  // A time is a span or dates, never both.
  since.addEventListener("change", () => {
    if (since.value !== "dates") from.value = until.value = "";
  });
  for (const day of [from, until]) {
    day.addEventListener("change", () => { if (day.value) since.value = "dates"; });
  }

  // An address that gets shared holds only what was chosen.
  filters.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value && name !== "read") formData.delete(name);
  });

  // There may be thousands of publishers, so they are fetched when wanted.
  for (const field of filters.querySelectorAll("[list=publishers]")) {
    field.addEventListener("focus", async () => {
      if (field.list.options.length) return;
      const answer = await fetch("/publishers/names").catch(() => null);
      if (answer?.ok) field.list.replaceChildren(...(await answer.json()).map((name) => new Option(name)));
    });
  }
}

// The browser knows the time zones, and which is its own.
for (const field of document.querySelectorAll("[list=zones]")) {
  field.addEventListener("focus", () => {
    const names = new Set([Intl.DateTimeFormat().resolvedOptions().timeZone, "UTC", ...Intl.supportedValuesOf("timeZone")]);
    field.list.replaceChildren(...[...names].map((name) => new Option(name)));
  });
}

// A refused form's field is ready to be mended.
const refused = document.getElementById("problem");
const fields = [...(refused?.closest("form")?.querySelectorAll("input:not([type=hidden], [type=checkbox])") ?? [])];
const field = fields.findLast((one) => one.value && one.compareDocumentPosition(refused) & Node.DOCUMENT_POSITION_FOLLOWING);
field?.setAttribute("aria-describedby", "problem");
addEventListener("load", () => field?.focus());
