// Keeps a diagram's lifeline names in view, and handles zoom and full screen. The doc-site plugins run this too, and
// there figures come and go with no reload.
{
  const view = window.seqdocView;
  const MARGIN = 12;
  const boxOf = (element) => element.getBoundingClientRect();

  /**
   * Copies the lifelines' names to outside the canvas, since sticky positioning does not work inside a box that scrolls
   * sideways.
   */
  const copyNames = (svg) => {
    const { x, y, width } = svg.viewBox.baseVal;
    const names = Object.assign(document.createElement("div"), { className: "lifelines", ariaHidden: true });
    const copy = names.appendChild(svg.cloneNode(false));
    // Ignore a lifeline that is created mid-diagram, since it starts far below the names.
    const starts = [...svg.querySelectorAll(".actor-line")].map((line) => line.y1.baseVal.value);
    const bottom = Math.max(0, ...starts.filter((start) => start < 120));
    for (const name of ["id", "height", "role", "aria-roledescription"]) copy.removeAttribute(name);
    copy.setAttribute("viewBox", `${x} ${y} ${width} ${bottom - y + 8}`);
    copy.append(...[...svg.querySelectorAll(".actor-top")].map((head) => head.cloneNode(true)));
    return names;
  };

  const placeNames = (figure) => {
    const [canvas, names] = [figure.querySelector(".canvas"), figure.querySelector(".lifelines")];
    const { top, bottom } = boxOf(canvas);
    const edge = boxOf(names.parentElement).bottom;
    names.classList.toggle("pinned", top < edge - 1 && bottom > edge + 120);
    names.scrollLeft = canvas.scrollLeft;
  };
  const figures = () => document.querySelectorAll("figure.flow.ready");

  /** Scrolls as little as possible to bring an arrow clear of the pinned bars, with its condition if there is room. */
  const reveal = (arrow) => {
    const figure = arrow.closest(".flow");
    const [caption, names, canvas, panel] = ["figcaption", ".lifelines", ".canvas", ".panel"].map((part) =>
      figure.querySelector(part),
    );
    const box = boxOf(arrow);
    const isBelow = panel && boxOf(panel).left <= boxOf(figure).left + MARGIN;
    const ceiling = parseFloat(getComputedStyle(caption).top) + caption.offsetHeight + names.offsetHeight + MARGIN;
    const floor = innerHeight - (isBelow ? panel.offsetHeight : 0) - MARGIN;
    const above = [...canvas.querySelectorAll(".labelBox, .sectionTitle")]
      .filter((heading) => boxOf(heading.closest(".fragment")).bottom > box.top)
      .map((heading) => boxOf(heading).top)
      .filter((top) => top < box.top && box.bottom - top < (floor - ceiling) / 2);
    view.scrollDown(Math.min(Math.min(box.top, ...above) - ceiling, Math.max(0, box.bottom - floor)));
    // If the arrow is too wide to show whole, show its label.
    const { left, right } = boxOf(box.width < canvas.clientWidth ? arrow : (arrow.querySelector("text") ?? arrow));
    const edges = boxOf(canvas);
    canvas.scrollLeft += Math.min(left - edges.left - MARGIN, Math.max(0, right - edges.right + MARGIN));
  };

  /** The chosen step, or else the arrow nearest to the middle of the screen. */
  const centreOf = (figure) => {
    const offCentre = (arrow) => Math.abs(boxOf(arrow).top - innerHeight / 2);
    const [nearest] = [...figure.querySelectorAll(".message")].sort((a, b) => offCentre(a) - offCentre(b));
    return figure.querySelector(".step.chosen") ?? nearest ?? figure.querySelector(".canvas > svg");
  };

  const zoom = (figure, factor) => {
    const svg = figure.querySelector(".canvas > svg");
    const { width } = svg.viewBox.baseVal;
    const wanted = Math.max(boxOf(svg).width * factor, Math.min(width / 2, svg.parentElement.clientWidth));
    view.set({ zooms: { ...view.state.zooms, [figure.id]: Math.min(wanted / width, 3) } }, centreOf(figure));
  };

  const toggleScreen = (figure) => {
    const isOn = view.state.screen !== figure;
    const zooms = { ...view.state.zooms, [figure.id]: undefined };
    view.set({ screen: isOn ? figure : undefined, zooms }, centreOf(figure));
    const focused = figure.querySelector(".step.chosen") ?? figure.querySelector(isOn ? ".canvas" : ".full");
    focused.focus({ preventScroll: true });
  };

  // A modal dialog traps the focus, and covers any site's own layout.
  const dialog = Object.assign(document.createElement("dialog"), { className: "screen" });
  dialog.addEventListener("cancel", () => toggleScreen(view.state.screen));

  const fillScreen = (figure, isOn) => {
    figure.querySelector(".full").ariaPressed = isOn;
    figure.classList.toggle("full-screen", isOn);
    if (isOn) {
      dialog.ariaLabel = figure.querySelector(".entry").textContent;
      figure.replaceWith(dialog);
      dialog.append(figure);
      dialog.showModal();
    } else {
      dialog.close();
      dialog.replaceWith(figure);
    }
  };

  view.watch({
    setUp(figure) {
      figure.querySelector("figcaption").append(copyNames(figure.querySelector(".canvas > svg")));
      for (const button of figure.querySelectorAll("[data-zoom]"))
        button.addEventListener("click", () => zoom(figure, Number(button.dataset.zoom)));
      figure.querySelector(".full").addEventListener("click", () => toggleScreen(figure));
      placeNames(figure);
    },
    draw({ screen, zooms }, before) {
      if (screen !== before.screen && before.screen) fillScreen(before.screen, false);
      if (screen !== before.screen && screen) fillScreen(screen, true);
      for (const { id, style } of figures())
        style.setProperty("--zoomed", zooms[id] ? `calc(var(--width) * ${zooms[id]})` : "");
    },
    settle({ chosen }, _before, anchor) {
      if (anchor === chosen && chosen?.matches(".step")) reveal(chosen);
      if (anchor) figures().forEach(placeNames);
    },
  });

  // Corrects the jumps to an address that the browser and a doc site's router make, which ignore the pinned bars.
  const afterJump = ({ type }) => {
    const { chosen, isArriving } = view.state;
    // Once the page has loaded, an arrow that is scrolled fully out of view is left there.
    const isHeld = () => type === "load" || (boxOf(chosen).bottom > 0 && boxOf(chosen).top < innerHeight);
    if (isArriving && chosen?.isConnected && isHeld()) reveal(chosen);
    figures().forEach(placeNames);
  };
  addEventListener("scroll", afterJump, true);
  addEventListener("load", afterJump);
}
