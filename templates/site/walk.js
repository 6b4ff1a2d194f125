// Walking through a flow: choosing a step by pointer, keyboard or address, and showing it in the panel.
{
  const button = (attributes, path) =>
    `<button ${attributes}><svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d="${path}"/></svg></button>`;
  const panel = Object.assign(document.createElement("section"), { className: "panel", ariaLabel: "Chosen step" });
  panel.innerHTML = `<div class="panel-head">
      <div aria-live="polite"><p class="panel-count"></p><p class="panel-title"></p></div>
      ${button('class="tool" data-move="-1" aria-label="Previous step" title="Previous step (←)"', "M5 12.5l5-5 5 5")}
      ${button('class="tool" data-move="1" aria-label="Next step" title="Next step (→)"', "M5 7.5l5 5 5-5")}
      ${button('class="tool panel-close" aria-label="Close" title="Close (Esc)"', "M5 5l10 10M15 5L5 15")}
    </div>
    <p class="panel-when"></p>
    <div class="panel-offers"></div>
    <a class="panel-place"></a>
    <div class="panel-source" tabindex="0" role="group" aria-label="Source">
      <div><pre class="numbers" aria-hidden="true"></pre><pre><code></code></pre><mark></mark></div>
    </div>
    <div class="panel-steps"></div>`;
  const part = (name) => panel.querySelector(`.panel-${name}`);
  const boxOf = (element) => element.getBoundingClientRect();
  /** The arrow or the code link that the panel shows. */
  let chosen;

  const arrowsOf = (figure) => [...figure.querySelectorAll(".step")];
  const arrowFor = (element) =>
    element.closest(".flow .step") ?? document.getElementById(element.closest("[data-step]")?.dataset.step ?? " ");
  const itemsFor = (arrow) => document.querySelectorAll(`[data-step="${CSS.escape(arrow.id)}"]`);
  const canOpen = (arrow) => arrow.matches(".folded") && itemsFor(arrow)[0].nextElementSibling;
  const excerptFor = ({ dataset: { file, line } }) =>
    [...document.querySelectorAll("template.excerpt")].find(
      ({ dataset }) => dataset.file === file && +dataset.first <= +line && +line <= +dataset.last,
    );
  /** A link to code that is published nowhere leads only to itself. */
  const addressOf = (link) => link.getAttribute("href")?.match(/^[^#].*/)?.[0];
  // A doc site's router keeps its own state in the history.
  const setAddress = (hash) => history.replaceState(history.state, "", location.pathname + location.search + hash);

  const mark = (name, element) => {
    for (const marked of document.querySelectorAll(`:is(.flow *, .code-link).${name}`)) marked.classList.remove(name);
    for (const each of element ? [element, ...itemsFor(element)] : []) each.classList.add(name);
  };

  /** The panel changes the page's width, which must not move what the reader is looking at. */
  const setWalking = (isOn, anchor) => {
    const before = boxOf(anchor).top;
    const figure = anchor.closest(".flow");
    document.body.classList.toggle("walking", isOn);
    document.body.style.setProperty("--chosen-width", figure?.style.getPropertyValue("--width") ?? "");
    if (!isOn) panel.remove();
    else if (panel.parentElement !== (figure ?? document.body)) (figure ?? document.body).append(panel);
    (anchor.closest(".full-screen") ?? window).scrollBy({ top: boxOf(anchor).top - before, behavior: "instant" });
  };

  /** Marks the link's line in its excerpt, and scrolls to `name` on that line. */
  const showExcerpt = (excerpt, line, name) => {
    const source = part("source");
    const [first, last] = [+excerpt.dataset.first, +excerpt.dataset.last];
    const numbers = Array.from({ length: last - first + 1 }, (_, at) => first + at);
    source.querySelector(".numbers").textContent = numbers.join("\n");
    source.querySelector("code").replaceChildren(excerpt.content.cloneNode(true));
    source.style.setProperty("--marked", line - first);
    const lines = excerpt.content.textContent.replaceAll("\t", "  ").split("\n");
    const text = lines[line - first];
    const end = name && text.includes(name) ? text.indexOf(name) + name.length : text.search(/\S|$/);
    const character = boxOf(source.querySelector("code")).width / Math.max(1, ...lines.map(({ length }) => length));
    const nameEnd = source.querySelector(".numbers").offsetWidth + (end + 1) * character;
    source.scrollTo(
      nameEnd < source.clientWidth ? 0 : nameEnd - source.clientWidth * 0.7,
      source.querySelector("mark").offsetTop - source.clientHeight * 0.36,
    );
  };

  const showCode = (link, callee) => {
    const { file, line } = link.dataset;
    const href = addressOf(link);
    const place = part("place");
    place.textContent = file ? `${file.replace(/^.+(?=(\/[^/]+){3}$)/, "…")}:${line}` : href ? "Open the code" : "";
    place.title = file ?? "";
    if (href) place.href = href;
    else place.removeAttribute("href");
    const excerpt = excerptFor(link);
    part("source").hidden = !excerpt;
    if (excerpt) showExcerpt(excerpt, line, callee?.split(".").at(-1));
  };

  /** The whole heading of each box around an arrow. A shortened one has all of it in a title. */
  const conditionsOf = (arrow) =>
    [...arrow.ownerSVGElement.querySelectorAll(".fragment")].flatMap((box) => {
      const { top } = boxOf(arrow);
      if (boxOf(box).top > top || boxOf(box).bottom < top) return [];
      const section = [...box.querySelectorAll(".loopSection")].findLast((each) => boxOf(each).top < top);
      const heading = (section ?? box).querySelector(section ? ".sectionTitle" : ".loopText");
      const whole = heading?.parentElement.querySelector(":scope > title");
      const parts = whole ? [whole] : (heading?.childNodes ?? []);
      const words = [...parts].map((each) => each.textContent).join(" ");
      const keyword = box.querySelector(".labelText").textContent;
      return `${section && keyword === "alt" ? "else" : keyword} ${words.replace(/^\[(.*)\]$/, "$1")}`;
    });

  const showStep = (arrow) => {
    const arrows = arrowsOf(arrow.closest(".flow"));
    const index = arrows.indexOf(arrow);
    const [item] = itemsFor(arrow);
    part("count").textContent = `Step ${index + 1} of ${arrows.length} · ${item.querySelector("small").textContent}`;
    part("title").textContent = item.querySelector("span").textContent;
    part("when").textContent = conditionsOf(arrow).join("\n");
    part("offers").innerHTML = item.nextElementSibling?.innerHTML ?? "";
    for (const each of panel.querySelectorAll("[data-move]"))
      each.disabled = !arrows[index + Number(each.dataset.move)];
    for (const each of arrows) each.tabIndex = each === arrow ? 0 : -1;
    showCode(arrow, item.dataset.callee);
    part("steps").querySelector(".chosen").scrollIntoView({ block: "nearest" });
    setAddress(`#${arrow.id}`);
    arrow.dispatchEvent(new Event("reveal", { bubbles: true }));
  };

  const choose = (link) => {
    const figure = link.closest(".flow");
    if (figure !== chosen?.closest(".flow"))
      part("steps").replaceChildren(figure?.querySelector(".steps ol").cloneNode(true) ?? "");
    chosen = link;
    setWalking(true, link);
    mark("chosen", link);
    for (const each of panel.querySelectorAll("[data-move], .panel-when, .panel-offers")) each.hidden = !figure;
    if (figure) return showStep(link);
    part("count").textContent = "Source";
    part("title").textContent = link.title;
    showCode(link, link.title.split(/[ >#]/).at(-1));
  };

  const walkTo = (link) => {
    choose(link);
    link.focus({ preventScroll: true });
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
    setAddress("");
  };

  for (const type of ["pointerover", "focusin"])
    document.addEventListener(type, ({ target }) => mark("lit", arrowFor(target)));

  document.addEventListener("click", (event) => {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (target.closest(".flow .walk")) return walkTo(target.closest(".flow").querySelector(".step"));
    if (target.closest(".panel-close")) return close();
    // After a pointer's click Enter is for the step. After a key's, it presses the button again.
    const move = target.closest(".panel [data-move]");
    if (move) return (event.detail > 0 ? walkTo : choose)(neighbour(chosen, Number(move.dataset.move)));
    const declaration = target.closest(".panel .declaration");
    if (declaration && (excerptFor(declaration) || !addressOf(declaration))) {
      event.preventDefault();
      return showCode(declaration.classList.toggle("shown") ? declaration : chosen, itemsFor(chosen)[0].dataset.callee);
    }
    const link = arrowFor(target) ?? target.closest(".code-link[data-file]");
    if (!link) return;
    // A link opens its code when it is already shown, or when the panel has nothing to add.
    const hasMore = excerptFor(link) || (link.matches(".step") && (chosen?.isConnected || canOpen(link)));
    if (addressOf(link) && (link === chosen || !hasMore)) return;
    event.preventDefault();
    walkTo(link);
  });

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!chosen?.isConnected) chosen = undefined;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.isContentEditable || target.closest("input, textarea, select, dialog:not(.screen)")) return;
    const focused = target.closest(".flow .step");
    const from = focused ?? (chosen?.matches(".step") ? chosen : undefined);
    const distance = {
      j: 1,
      k: -1,
      // In code, these keys scroll.
      ...(!target.closest(".panel-source, pre") && { ArrowRight: 1, ArrowLeft: -1 }),
      ...(focused && { ArrowDown: 1, ArrowUp: -1, End: Infinity, Home: -Infinity }),
    }[key];
    const offer = chosen && part("offers").querySelector(`:not([hidden]) > [aria-keyshortcuts="${CSS.escape(key)}"]`);
    if (from && distance) walkTo(neighbour(from, from === chosen ? distance : 0));
    else if (chosen && key === "Escape") close();
    else if (chosen && key === "Enter" && !target.closest("a, button, summary")) part("place").click();
    else if (offer) offer.click();
    else return;
    event.preventDefault();
  });

  const followAddress = (within) => {
    const arrow = arrowsOf(within).find(({ id }) => `#${encodeURIComponent(id)}` === location.hash);
    if (!arrow) return;
    walkTo(arrow);
    arrow.scrollIntoView({ block: "center", behavior: "instant" });
    arrow.dispatchEvent(new Event("reveal", { bubbles: true }));
  };
  // The browser makes its own jump to the address, which may come last.
  addEventListener("load", () => chosen?.dispatchEvent(new Event("reveal", { bubbles: true })));
  document.addEventListener("choose", ({ target }) => walkTo(target));
  addEventListener("hashchange", () => followAddress(document));

  // An arrow is a thin line, so each gets a box to point at. A figure in a closed tab cannot be measured yet.
  const shown = new ResizeObserver((entries) => {
    for (const { target } of entries.filter(({ contentRect }) => contentRect.width > 0)) {
      shown.unobserve(target);
      for (const [arrow, { x, y, width, height }] of arrowsOf(target).map((each) => [each, each.getBBox()])) {
        const box = document.createElementNS(arrow.namespaceURI, "rect");
        for (const [name, value] of Object.entries({ x: x - 5, y: y - 3, width: width + 10, height: height + 6 }))
          box.setAttribute(name, value);
        arrow.prepend(box);
      }
    }
  });

  const setUp = (figure) => {
    shown.observe(figure);
    // A diagram is one stop for Tab, and the arrow keys move within it.
    for (const [index, arrow] of arrowsOf(figure).entries()) arrow.tabIndex = index === 0 ? 0 : -1;
    followAddress(figure);
  };
  document.querySelectorAll("figure.flow.ready").forEach(setUp);
  document.addEventListener("figure-ready", ({ target }) => setUp(target));
}
