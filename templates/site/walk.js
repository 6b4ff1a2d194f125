// Walking through a flow: choosing a step by pointer, keyboard or address, and showing its source in the panel.
{
  const panel = document.querySelector(".panel");
  const part = (name) => panel.querySelector(`.panel-${name}`);
  const excerpts = [...document.querySelectorAll("template.excerpt")];
  const isServed = document.querySelector("script[data-served]") !== null;
  /** The arrow or the code link that the panel shows. */
  let chosen;

  const arrowsOf = (figure) => [...figure.querySelectorAll(".step")];
  const arrowFor = (element) =>
    element.closest(".step") ?? document.getElementById(element.closest("[data-step]")?.dataset.step ?? "");
  const itemsFor = (arrow) => document.querySelectorAll(`[data-step="${CSS.escape(arrow.id)}"]`);
  const excerptFor = ({ dataset: { file, line } }) =>
    excerpts.find(({ dataset }) => dataset.file === file && +dataset.first <= +line && +line <= +dataset.last);

  const mark = (name, element) => {
    for (const marked of document.querySelectorAll(`.${name}`)) marked.classList.remove(name);
    for (const each of element ? [element, ...itemsFor(element)] : []) each.classList.add(name);
  };

  /** The panel changes the page's width, which must not move what the reader is looking at. */
  const setWalking = (isOn, anchor) => {
    const before = anchor.getBoundingClientRect().top;
    document.body.classList.toggle("walking", isOn);
    document.body.style.setProperty("--chosen-width", anchor.closest(".flow")?.style.getPropertyValue("--width") ?? "");
    panel.hidden = !isOn;
    scrollBy(0, anchor.getBoundingClientRect().top - before);
  };

  const showSource = (link) => {
    const { file, line } = link.dataset;
    const href = link.getAttribute("href");
    part("place").textContent = file ? `${file.replace(/^.+(?=(\/[^/]+){3}$)/, "…")}:${line}` : "";
    part("place").title = file ?? "";
    // The server has no source files for a relative link to open.
    if (file && !(isServed && href.startsWith("."))) part("place").href = href;
    else part("place").removeAttribute("href");

    const excerpt = excerptFor(link);
    const source = part("source");
    source.hidden = !excerpt;
    if (!excerpt) return;
    const [first, last] = [+excerpt.dataset.first, +excerpt.dataset.last];
    source.querySelector(".numbers").textContent = Array.from({ length: last - first + 1 }, (_, at) => first + at).join(
      "\n",
    );
    source.querySelector("code").replaceChildren(excerpt.content.cloneNode(true));
    source.style.setProperty("--marked", line - first);
    source.scrollTo(0, source.querySelector("mark").offsetTop - source.clientHeight * 0.36);
  };

  const choose = (link) => {
    const figure = link.closest(".flow");
    const arrows = figure ? arrowsOf(figure) : [];
    const index = arrows.indexOf(link);
    if (figure !== chosen?.closest(".flow"))
      part("steps").replaceChildren(figure?.querySelector(".steps ol").cloneNode(true) ?? "");
    chosen = link;
    setWalking(true, link);
    mark("chosen", link);
    const item = part("steps").querySelector(".chosen");
    part("count").textContent = item
      ? `Step ${index + 1} of ${arrows.length} · ${item.querySelector("small").textContent}`
      : "Source";
    part("title").textContent = item?.querySelector("span").textContent ?? link.title;
    for (const button of panel.querySelectorAll("[data-move]")) {
      button.hidden = !figure;
      button.disabled = !arrows[index + Number(button.dataset.move)];
    }
    showSource(link);
    if (!figure) return;
    for (const arrow of arrows) arrow.tabIndex = arrow === link ? 0 : -1;
    history.replaceState(null, "", `#${link.id}`);
    item.scrollIntoView({ block: "nearest" });
    link.scrollIntoView({ block: "nearest", inline: "nearest" });
  };

  const walkTo = (arrow) => {
    if (!arrow) return;
    choose(arrow);
    arrow.focus({ preventScroll: true });
  };

  const neighbour = (arrow, distance) => {
    const arrows = arrowsOf(arrow.closest(".flow"));
    return arrows[Math.max(0, Math.min(arrows.length - 1, arrows.indexOf(arrow) + distance))];
  };

  const close = () => {
    setWalking(false, chosen);
    mark("chosen");
    chosen.focus({ preventScroll: true });
    chosen = undefined;
    history.replaceState(null, "", location.pathname + location.search);
  };

  // An arrow is a thin line, so each gets a box to point at. All are measured before any is changed.
  const allArrows = arrowsOf(document);
  for (const [index, { x, y, width, height }] of allArrows.map((arrow) => arrow.getBBox()).entries()) {
    const arrow = allArrows[index];
    const box = document.createElementNS(arrow.namespaceURI, "rect");
    for (const [name, value] of Object.entries({ x: x - 5, y: y - 3, width: width + 10, height: height + 6 }))
      box.setAttribute(name, value);
    arrow.prepend(box);
    // A diagram is one stop for Tab, and the arrow keys move within it.
    arrow.tabIndex = arrow.previousElementSibling ? -1 : 0;
  }

  for (const type of ["pointerover", "focusin"])
    document.addEventListener(type, ({ target }) => mark("lit", arrowFor(target)));

  document.addEventListener("click", (event) => {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (target.closest(".walk")) return walkTo(target.closest(".flow").querySelector(".step"));
    if (target.closest("[data-move]"))
      return choose(neighbour(chosen, Number(target.closest("[data-move]").dataset.move)));
    if (target.closest(".panel-close")) return close();
    const link = arrowFor(target) ?? target.closest(".code-link[href]");
    // A link opens its code when there is nothing to show here, or when it is already shown.
    const opensCode = link === chosen ? part("place").href : !chosen && link?.dataset.file && !excerptFor(link);
    if (!link || opensCode) return;
    if (link.matches(".code-link") && !excerptFor(link)) return;
    event.preventDefault();
    if (link.matches(".step") && !panel.contains(target)) walkTo(link);
    else choose(link);
  });

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, dialog")) return;
    if (key === "Escape" && chosen) return close();
    const focused = target.closest(".step");
    const from = focused ?? (chosen?.matches(".step") && !target.closest(".panel-source, pre") ? chosen : undefined);
    const distance = {
      ArrowRight: 1,
      ArrowLeft: -1,
      j: 1,
      k: -1,
      ...(focused && { ArrowDown: 1, ArrowUp: -1, End: Infinity, Home: -Infinity }),
    }[key];
    if (!from || !distance) return;
    event.preventDefault();
    walkTo(neighbour(from, from === chosen ? distance : 0));
  });

  const followAddress = () => {
    const arrow = allArrows.find(({ id }) => `#${encodeURIComponent(id)}` === location.hash);
    walkTo(arrow);
    arrow?.scrollIntoView({ block: "center", inline: "nearest" });
  };
  addEventListener("hashchange", followAddress);
  followAddress();
}
