// The filters of the catalogue's lists. They are kept in the address, so that they survive Back, a reload and a link.
for (const filters of document.querySelectorAll(".listing .filters")) {
  const list = filters.parentElement;
  const text = filters.querySelector("input");
  const selects = [...filters.querySelectorAll("select")];
  const controls = [text, ...selects];
  const status = filters.querySelector("[role=status]");
  const keyOf = ({ name }) => (list.id ? `${list.id}.${name}` : name);
  const rows = [...list.querySelectorAll(".row")].map((element) => ({
    element,
    facets: element.dataset.facets.split(" "),
    words: `${element.parentElement.querySelector("h2")?.textContent ?? ""} ${element.textContent}`.toLowerCase(),
  }));
  const clear = Object.assign(document.createElement("button"), { textContent: "Show all" });

  const apply = () => {
    const words = text.value.toLowerCase().split(/\s+/);
    const chosen = selects.filter(({ value }) => value);
    for (const row of rows) {
      const has = (select) =>
        row.facets.includes(select.selectedOptions[0].dataset.facet) !== (select.name === "without");
      row.element.hidden = !chosen.every(has) || !words.every((word) => row.words.includes(word));
    }
    for (const section of list.querySelectorAll("section"))
      section.hidden = !section.querySelector(".row:not([hidden])");
    const shown = rows.filter(({ element }) => !element.hidden).length;
    status.replaceChildren(
      ...(shown < rows.length ? [`${shown} of ${rows.length} ${status.dataset.noun}`, clear] : []),
    );
  };

  const change = () => {
    const address = new URL(location.href);
    for (const control of controls) {
      if (control.value) address.searchParams.set(keyOf(control), control.value);
      else address.searchParams.delete(keyOf(control));
    }
    history.replaceState(history.state, "", address);
    apply();
  };

  filters.addEventListener("input", change);
  clear.addEventListener("click", () => {
    for (const control of controls) control.value = "";
    text.focus();
    change();
  });
  for (const control of controls) {
    const value = new URLSearchParams(location.search).get(keyOf(control)) ?? "";
    control.value = value;
    if (control.value === value) continue;
    // Keep a value that no row has any more, such as a removed guard, so that the filter matches nothing.
    control.append(new Option(value, value, false, true));
  }
  apply();
}

// Pointing at a box of a map highlights its arrows.
for (const map of document.querySelectorAll(".map svg")) {
  const pick = ({ type, target }) => {
    const node = /over|in$/.test(type) && (target.closest(".node") ?? target.closest("a")?.querySelector(".node"));
    for (const edge of map.querySelectorAll(".edge")) {
      const ends = edge.dataset.ast.match(/\w+_\w*/g) ?? [];
      edge.classList.toggle("faint", Boolean(node) && !ends.includes(node.dataset.id));
    }
  };
  for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) map.addEventListener(type, pick);
}
