// Looking at a diagram: the lifelines' names stay in view, and it can be zoomed or fill the screen.
// The doc-site plugins run this too, where figures come and go with no reload.
{
  const view = window.seqdocView;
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

  const placeNames = (figure) => {
    const [canvas, names] = [figure.querySelector(".canvas"), figure.querySelector(".lifelines")];
    const { top, bottom } = boxOf(canvas);
    const edge = boxOf(names.parentElement).bottom;
    names.classList.toggle("pinned", top < edge - 1 && bottom > edge + 120);
    names.scrollLeft = canvas.scrollLeft;
  };
  const figures = () => document.querySelectorAll("figure.flow.ready");

  /** Scrolls the least that leaves an arrow, and its condition if there is room, clear of all that is pinned. */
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
    // The label is in the middle of an arrow that is too wide to show whole.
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

  // A modal dialog holds the focus, and lies over any site's own frame.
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

  // The browser and a doc site's router each make their own jump to an address, and know nothing of what is pinned.
  const afterJump = ({ type }) => {
    const { chosen, isArriving } = view.state;
    // An arrow that is scrolled right out of view is left there, once the page has loaded.
    const isHeld = () => type === "load" || (boxOf(chosen).bottom > 0 && boxOf(chosen).top < innerHeight);
    if (isArriving && chosen?.isConnected && isHeld()) reveal(chosen);
    figures().forEach(placeNames);
  };
  addEventListener("scroll", afterJump, true);
  addEventListener("load", afterJump);
}
