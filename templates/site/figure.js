// Looking at a diagram: the lifelines' names stay in view, and it can be zoomed or fill the screen.
for (const figure of document.querySelectorAll(".flow")) {
  const caption = figure.querySelector("figcaption");
  const canvas = figure.querySelector(".canvas");
  const svg = canvas.querySelector("svg");
  const { x, y, width } = svg.viewBox.baseVal;

  // Sticky positioning does not reach through a box that scrolls sideways, so the names get a copy outside it.
  const heads = [...svg.querySelectorAll(".actor-top")];
  const names = Object.assign(document.createElement("div"), {
    className: "lifelines",
    ariaHidden: true,
    hidden: true,
  });
  const copy = names.appendChild(svg.cloneNode(false));
  // A lifeline that is created on the way starts far down, and is not among the names.
  const starts = [...svg.querySelectorAll(".actor-line")].map((line) => line.y1.baseVal.value);
  const bottom = Math.max(0, ...starts.filter((start) => start < 120));
  for (const name of ["id", "height", "role", "aria-roledescription"]) copy.removeAttribute(name);
  copy.setAttribute("viewBox", `${x} ${y} ${width} ${bottom - y + 8}`);
  copy.append(...heads.map((head) => head.cloneNode(true)));
  caption.append(names);

  const placeNames = () => {
    const { top, bottom: end } = canvas.getBoundingClientRect();
    const edge = caption.getBoundingClientRect().bottom;
    names.hidden = top >= edge - 1 || end < edge + 120;
    names.scrollLeft = canvas.scrollLeft;
  };
  addEventListener("scroll", placeNames, { capture: true, passive: true });

  for (const button of figure.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => {
      const wanted = svg.getBoundingClientRect().width * button.dataset.zoom;
      const least = Math.min(width / 2, canvas.clientWidth);
      figure.style.setProperty("--zoomed", `${Math.min(Math.max(wanted, least), width * 3)}px`);
      placeNames();
    });
  }

  const full = figure.querySelector(".full");
  const expand = (isOn) => {
    full.ariaPressed = isOn;
    figure.classList.toggle("full-screen", isOn);
    document.body.classList.toggle("expanded", isOn);
    figure.style.removeProperty("--zoomed");
    if (!isOn) figure.scrollIntoView();
  };
  full.addEventListener("click", () => expand(full.ariaPressed !== "true"));
  // The first Escape is for the panel.
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && full.ariaPressed === "true" && !document.body.classList.contains("walking")) expand(false);
  });
}
