// In another doc site, measures the bars that the site pins to the top of the window. They vary with its width.
{
  const pinnedAround = (element) =>
    element &&
    (/fixed|sticky/.test(getComputedStyle(element).position) ? element : pinnedAround(element.parentElement));

  /** Where the bars end that are stacked from `top` down. */
  const endOfBars = (x, top) => {
    const ends = document
      .elementsFromPoint(x, top + 1)
      .filter((element) => !element.closest(".seqdoc"))
      .map((element) => pinnedAround(element)?.getBoundingClientRect().bottom)
      .filter((bottom) => bottom > top + 1 && bottom < innerHeight / 2);
    return ends.length > 0 ? endOfBars(x, Math.max(...ends)) : top;
  };

  const measure = () => {
    const figure = [...document.querySelectorAll(".seqdoc")].find(({ offsetWidth }) => offsetWidth > 0);
    if (!figure || window.seqdocView.state.screen?.isConnected) return;
    const { left, width } = figure.getBoundingClientRect();
    document.documentElement.style.setProperty("--seqdoc-bars", `${endOfBars(left + width / 2, 0)}px`);
  };
  for (const type of ["scroll", "resize"]) addEventListener(type, measure, { capture: true, passive: true });
  window.seqdocView.watch({ setUp: measure });
}
