// Walking through a flow: choosing a step by pointer or keyboard, and showing it in the panel.
{
  const view = window.seqdocView;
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
    <p class="panel-names"></p>
    <div class="panel-offers"></div>
    <a class="panel-place"></a>
    <div class="panel-source" tabindex="0" role="group" aria-label="Source">
      <div><pre class="numbers" aria-hidden="true"></pre><pre><code></code></pre><mark></mark></div>
    </div>
    <div class="panel-steps"></div>`;
  const part = (name) => panel.querySelector(`.panel-${name}`);
  const boxOf = (element) => element.getBoundingClientRect();
  const notice = Object.assign(document.createElement("p"), { className: "flow-notice", role: "status" });

  const arrowFor = (element) =>
    element.closest(".flow .step") ?? document.getElementById(element.closest("[data-step]")?.dataset.step ?? " ");
  const itemsFor = (arrow) => document.querySelectorAll(`[data-step="${CSS.escape(arrow.id)}"]`);
  const besideItem = (arrow, selector) => itemsFor(arrow)[0].parentElement.querySelector(selector);
  const canOpen = (arrow) => arrow.matches(".folded") && besideItem(arrow, ".offers");
  const excerptFor = ({ dataset: { file, line } }) =>
    [...document.querySelectorAll("template.excerpt")].find(
      ({ dataset }) => dataset.file === file && +dataset.first <= +line && +line <= +dataset.last,
    );
  /** A link's address, unless it is only an anchor, which is what unpublished code gets. */
  const addressOf = (link) => link.getAttribute("href")?.match(/^[^#].*/)?.[0];

  const mark = (name, element) => {
    for (const marked of document.querySelectorAll(`:is(.flow *, .code-link).${name}`)) marked.classList.remove(name);
    for (const each of element ? [element, ...itemsFor(element)] : []) each.classList.add(name);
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

  /** The full heading of each box around an arrow. A shortened heading has its full text in a `title`. */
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
    const arrows = view.stepsOf(arrow.closest(".flow"));
    const index = arrows.indexOf(arrow);
    const [item] = itemsFor(arrow);
    part("count").textContent = `Step ${index + 1} of ${arrows.length} · ${item.querySelector("small").textContent}`;
    part("title").textContent = item.querySelector("span").textContent;
    part("when").textContent = conditionsOf(arrow).join("\n");
    const names = besideItem(arrow, ".names")?.textContent ?? "";
    part("names").textContent = names && arrow.matches(".folded") ? `Folded: ${names}` : names;
    part("offers").innerHTML = besideItem(arrow, ".offers")?.innerHTML ?? "";
    for (const each of panel.querySelectorAll("[data-move]"))
      each.disabled = !arrows[index + Number(each.dataset.move)];
    for (const each of arrows) each.tabIndex = each === arrow ? 0 : -1;
  };

  const drawPanel = (chosen, former) => {
    const figure = chosen?.closest(".flow");
    document.body.classList.toggle("walking", chosen !== undefined);
    document.body.style.setProperty("--chosen-width", figure?.style.getPropertyValue("--width") ?? "");
    if (figure !== former?.closest(".flow"))
      part("steps").replaceChildren(figure?.querySelector(".steps ol").cloneNode(true) ?? "");
    if (!chosen) panel.remove();
    else if (panel.parentElement !== (figure ?? document.body)) (figure ?? document.body).append(panel);
    mark("chosen", chosen);
    for (const each of panel.querySelectorAll("[data-move], .panel-when, .panel-names, .panel-offers"))
      each.hidden = !figure;
    if (figure) return showStep(chosen);
    part("count").textContent = "Source";
    part("title").textContent = chosen?.title ?? "";
  };

  /**
   * Scrolls the panel's parts to the chosen step. Moving the panel, as full screen does, resets their scroll positions.
   */
  const scrollPanel = ({ chosen, showsDeclaration }) => {
    const isStep = chosen.matches(".step");
    const declaration = isStep && part("offers").querySelector(".declaration");
    if (declaration) declaration.classList.toggle("shown", showsDeclaration);
    const name = isStep ? itemsFor(chosen)[0].dataset.callee : chosen.title.split(/[ >#]/).at(-1);
    showCode((showsDeclaration && declaration) || chosen, name);
    const [list, item] = [part("steps"), part("steps").querySelector(".chosen")?.parentElement];
    if (item)
      list.scrollTop += Math.min(
        boxOf(item).top - boxOf(list).top,
        Math.max(0, boxOf(item).bottom - boxOf(list).bottom),
      );
  };

  const neighbour = (arrow, distance) => {
    const arrows = view.stepsOf(arrow.closest(".flow"));
    return arrows[Math.max(0, Math.min(arrows.length - 1, arrows.indexOf(arrow) + distance))];
  };

  const close = () => {
    const { chosen } = view.state;
    view.set({ chosen: undefined });
    chosen.focus({ preventScroll: true });
  };

  for (const type of ["pointerover", "focusin"])
    document.addEventListener(type, ({ target }) => mark("lit", arrowFor(target)));

  document.addEventListener("click", (event) => {
    const { target } = event;
    const { chosen, showsDeclaration } = view.state;
    if (notice.isConnected) view.set({ notice: undefined });
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (target.closest(".flow .walk")) return view.choose(target.closest(".flow").querySelector(".step"));
    if (target.closest(".panel-close")) return close();
    // A mouse click moves the focus to the step. A key press leaves it on the button, so that Enter presses it again.
    const move = target.closest(".panel [data-move]");
    const next = move && neighbour(chosen, Number(move.dataset.move));
    if (next) return event.detail > 0 ? view.choose(next) : view.set({ chosen: next });
    const declaration = target.closest(".panel .declaration");
    if (declaration && (excerptFor(declaration) || !addressOf(declaration))) {
      event.preventDefault();
      return view.set({ showsDeclaration: !showsDeclaration });
    }
    const link = arrowFor(target) ?? target.closest(".code-link[data-file]");
    if (!link) return;
    // A link opens its code when it is already shown, or when the panel has nothing to add.
    const hasMore = excerptFor(link) || (link.matches(".step") && (chosen?.isConnected || canOpen(link)));
    if (addressOf(link) && (link === chosen || !hasMore)) return;
    event.preventDefault();
    view.choose(link);
  });

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const chosen = view.state.chosen?.isConnected ? view.state.chosen : undefined;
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
    const offer = chosen && part("offers").querySelector(`:not([hidden]) > [aria-keyshortcuts~="${CSS.escape(key)}"]`);
    if (from && distance) view.choose(neighbour(from, from === chosen ? distance : 0));
    else if (chosen && key === "Escape") close();
    else if (chosen && key === "Enter" && !target.closest("a, button, summary")) part("place").click();
    else if (offer) offer.click();
    else return;
    event.preventDefault();
  });

  // An arrow is a thin line, so each gets a larger hit box. This waits until the figure is visible, since one in a
  // closed tab cannot be measured.
  const shown = new ResizeObserver((entries) => {
    for (const { target } of entries.filter(({ contentRect }) => contentRect.width > 0)) {
      shown.unobserve(target);
      for (const [arrow, { x, y, width, height }] of view.stepsOf(target).map((each) => [each, each.getBBox()])) {
        const box = document.createElementNS(arrow.namespaceURI, "rect");
        for (const [name, value] of Object.entries({ x: x - 5, y: y - 3, width: width + 10, height: height + 6 }))
          box.setAttribute(name, value);
        arrow.prepend(box);
      }
    }
  });

  view.watch({
    setUp(figure) {
      shown.observe(figure);
      // A diagram is one stop for Tab, and the arrow keys move within it.
      for (const [index, arrow] of view.stepsOf(figure).entries()) arrow.tabIndex = index === 0 ? 0 : -1;
    },
    draw(state, before) {
      if (state.chosen !== before.chosen) drawPanel(state.chosen, before.chosen);
      notice.textContent = state.notice ?? "";
      if (state.notice) (state.screen ?? document.querySelector(".seqdoc") ?? document.body).append(notice);
      else notice.remove();
    },
    settle(state, before) {
      const hasChanged = ["chosen", "showsDeclaration", "screen"].some((name) => state[name] !== before[name]);
      if (state.chosen && hasChanged) scrollPanel(state);
    },
  });
  view.start();
}
