// Looking at a diagram: the lifelines' names stay in view, and it can be zoomed or fill the screen.
// The doc-site plugins run this too, where figures come and go with no reload.
{
  const MARGIN = 12;
  const boxOf = (element) => element.getBoundingClientRect();

  /** Sticky positioning does not reach through a box that scrolls sideways, so the names get a copy outside it. */
  const copyNames = (svg) => {
    const { x, y, width } = svg.viewBox.baseVal;
    const names = Object.assign(document.createElement("div"), { className: "lifelines", ariaHidden: true });
    const copy = names.appendChild(svg.cloneNode(false));
    // A lifeline that is created on the way starts far down, and is not among the names.
    const starts = [...svg.querySelectorAll(".actor-line")].map((line) => line.y1.baseVal.value);
    const bottom = Math.max(0, ...starts.filter((start) => start < 120));
    for (const name of ["id", "height", "role", "aria-roledescription"]) copy.removeAttribute(name);
    copy.setAttribute("viewBox", `${x} ${y} ${width} ${bottom - y + 8}`);
    copy.append(...[...svg.querySelectorAll(".actor-top")].map((head) => head.cloneNode(true)));
    return names;
  };

  const setUp = (figure) => {
    const caption = figure.querySelector("figcaption");
    const canvas = figure.querySelector(".canvas");
    const svg = canvas.querySelector("svg");
    const names = caption.appendChild(copyNames(svg));
    const full = figure.querySelector(".full");
    // A modal dialog holds the focus, and lies over any site's own frame.
    const screen = Object.assign(document.createElement("dialog"), {
      className: "screen",
      ariaLabel: figure.querySelector(".entry").textContent,
    });
    const scrollDown = (top) => (screen.open ? figure : window).scrollBy({ top, behavior: "instant" });

    /** Scrolls the least that leaves an arrow, and its condition if there is room, clear of all that is pinned. */
    const reveal = (arrow) => {
      const box = boxOf(arrow);
      const panel = figure.querySelector(".panel");
      const isBelow = panel && boxOf(panel).left <= boxOf(figure).left + MARGIN;
      const ceiling = parseFloat(getComputedStyle(caption).top) + caption.offsetHeight + names.offsetHeight + MARGIN;
      const floor = innerHeight - (isBelow ? panel.offsetHeight : 0) - MARGIN;
      const above = [...svg.querySelectorAll(".labelBox, .sectionTitle")]
        .filter((heading) => boxOf(heading.closest(".fragment")).bottom > box.top)
        .map((heading) => boxOf(heading).top)
        .filter((top) => top < box.top && box.bottom - top < (floor - ceiling) / 2);
      scrollDown(Math.min(Math.min(box.top, ...above) - ceiling, Math.max(0, box.bottom - floor)));
      // The label is in the middle of an arrow that is too wide to show whole.
      const { left, right } = boxOf(box.width < canvas.clientWidth ? arrow : (arrow.querySelector("text") ?? arrow));
      const edges = boxOf(canvas);
      canvas.scrollLeft += Math.min(left - edges.left - MARGIN, Math.max(0, right - edges.right + MARGIN));
    };
    figure.addEventListener("reveal", ({ target }) => reveal(target));

    /** Keeps in its place the chosen step, or else the arrow nearest to the middle of the screen. */
    const keepingView = (change) => {
      const offCentre = (arrow) => Math.abs(boxOf(arrow).top - innerHeight / 2);
      const [nearest = svg] = [...svg.querySelectorAll(".message")].sort((a, b) => offCentre(a) - offCentre(b));
      const chosen = svg.querySelector(".chosen");
      const before = boxOf(chosen ?? nearest).top;
      change();
      scrollDown(boxOf(chosen ?? nearest).top - before);
      if (chosen) reveal(chosen);
      placeNames(figure);
    };

    for (const button of figure.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => {
        const { width } = svg.viewBox.baseVal;
        const wanted = Math.max(boxOf(svg).width * button.dataset.zoom, Math.min(width / 2, canvas.clientWidth));
        keepingView(() => figure.style.setProperty("--zoomed", `calc(var(--width) * ${Math.min(wanted / width, 3)})`));
      });
    }

    const expand = (isOn) =>
      keepingView(() => {
        full.ariaPressed = isOn;
        figure.classList.toggle("full-screen", isOn);
        figure.style.removeProperty("--zoomed");
        if (isOn) {
          figure.replaceWith(screen);
          screen.append(figure);
          screen.showModal();
        } else {
          screen.close();
          screen.replaceWith(figure);
        }
        (svg.querySelector(".chosen") ?? (isOn ? canvas : full)).focus({ preventScroll: true });
      });
    full.addEventListener("click", () => expand(!screen.open));
    screen.addEventListener("cancel", () => expand(false));

    figure.classList.add("ready");
    placeNames(figure);
    figure.dispatchEvent(new Event("figure-ready", { bubbles: true }));
  };

  const placeNames = (figure) => {
    const [canvas, names] = [figure.querySelector(".canvas"), figure.querySelector(".lifelines")];
    const { top, bottom } = boxOf(canvas);
    const edge = boxOf(names.parentElement).bottom;
    names.classList.toggle("pinned", top < edge - 1 && bottom > edge + 120);
    names.scrollLeft = canvas.scrollLeft;
  };
  addEventListener("scroll", () => document.querySelectorAll("figure.flow.ready").forEach(placeNames), true);

  // An address or a search result that leads out of the diagram ends full screen.
  const leaveFor = (hash) => {
    const figure = document.querySelector(".flow.full-screen");
    const target = document.getElementById(decodeURIComponent(hash.slice(1)));
    if (!figure || figure.contains(target)) return;
    figure.querySelector(".full").click();
    target?.scrollIntoView();
  };
  addEventListener("hashchange", () => leaveFor(location.hash));
  addEventListener("click", ({ target }) => target.closest(".results a") && leaveFor(target.closest("a").hash));

  const setUpNew = () => document.querySelectorAll("figure.flow:not(.ready):has(> .canvas)").forEach(setUp);
  new MutationObserver(setUpNew).observe(document.documentElement, { childList: true, subtree: true });
  setUpNew();
}
