// Under `serve`: reloads the page when it is out of date, and keeps the reader's view when a diagram is drawn anew.
{
  const { events, follows, version } = document.currentScript.dataset;
  const topOf = (element) => element.getBoundingClientRect().top;
  const stepsOf = (figure) => [...figure.querySelectorAll(".step")];
  /** Numbers shift when a call comes or goes, so a step is known by its words and lifelines. */
  const namesOf = (figure) => stepsOf(figure).map((step) => step.getAttribute("aria-label").replace(/^\d+/, ""));

  const saveView = () => {
    const views = [...document.querySelectorAll(".flow")].map((figure) => {
      const chosen = figure.querySelector(".step.chosen");
      return {
        id: figure.id,
        zoomed: figure.style.getPropertyValue("--zoomed"),
        isFull: figure.matches(".full-screen"),
        scrolled: [figure.querySelector(".canvas").scrollLeft, figure.scrollTop],
        step: chosen && { names: namesOf(figure), index: stepsOf(figure).indexOf(chosen), top: topOf(chosen) },
      };
    });
    sessionStorage.setItem("seqdoc-view", JSON.stringify({ views, scrollY }));
  };

  /** The step that is most like the old one and its neighbours, and of those the nearest. */
  const sameStep = (figure, { names: before, index }) => {
    const names = namesOf(figure);
    const likeness = (at) =>
      [0, 0, 0, -1, 1].filter((beside) => names[at + beside] === before[index + beside]).length -
      Math.abs(at - index) / 1000;
    return stepsOf(figure)[[...names.keys()].sort((a, b) => likeness(b) - likeness(a))[0]];
  };

  const restoreView = (saved) => {
    scrollTo(0, saved.scrollY);
    for (const { id, zoomed, isFull, scrolled, step } of saved.views) {
      // A story that was opened from a page's diagram takes over that one's view.
      const figure = document.getElementById(id) ?? (step && document.getElementById("story"));
      if (!figure) continue;
      const arrow = step && sameStep(figure, step);
      if (isFull) figure.querySelector(".full").click();
      figure.style.setProperty("--zoomed", zoomed);
      arrow?.dispatchEvent(new Event("choose", { bubbles: true }));
      [figure.querySelector(".canvas").scrollLeft, figure.scrollTop] = scrolled;
      if (arrow) (isFull ? figure : window).scrollBy(0, topOf(arrow) - step.top);
    }
  };

  const saved = JSON.parse(sessionStorage.getItem("seqdoc-view"));
  sessionStorage.removeItem("seqdoc-view");
  if (saved) addEventListener("DOMContentLoaded", () => restoreView(saved));
  const story = document.querySelector(".trail")?.dataset.address;
  if (story) history.replaceState(null, "", story + location.hash);

  // Opening or folding a call draws the diagram anew.
  addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
    if (target.closest("[aria-keyshortcuts=e]") && !(ctrlKey || metaKey || shiftKey)) saveView();
  });

  // Once the reader rests on a folded step, what it opens is drawn ahead of the click.
  let drawing = Promise.resolve();
  let timer;
  const drawAhead = (arrow) => {
    for (const key of ["o", "e"]) {
      drawing = drawing.then(() => {
        const offer = arrow.matches(".chosen") && document.querySelector(`.panel [aria-keyshortcuts=${key}]`);
        return offer && fetch(offer.href, { method: "HEAD" }).catch(() => {});
      });
    }
  };
  addEventListener("reveal", ({ target }) => {
    clearTimeout(timer);
    if (target.matches(".folded")) timer = setTimeout(drawAhead, 300, target);
  });

  const reload = () => {
    saveView();
    // The browser must not go back to the old step's number or the old place.
    history.scrollRestoration = "manual";
    if (document.querySelector(".step.chosen")) history.replaceState(null, "", location.pathname + location.search);
    location.reload();
  };
  addEventListener("load", () => setTimeout(() => (history.scrollRestoration = "auto")));

  // A browser allows few connections to one server, so a hidden tab gives up its own.
  let source;
  const listen = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(events);
    source.onmessage = ({ data }) => JSON.parse(data)[follows] === version || reload();
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}
