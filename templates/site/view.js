// Owns the reader's state. The other scripts ask it for a change, and draw the state that it gives them. It keeps the
// address in sync with that state, and can save and restore the state when a page is redrawn.
window.seqdocView = (() => {
  const NOTHING = {
    /** The arrow or the code link that the panel shows. */
    chosen: undefined,
    /** Whether the panel shows the callee's declaration in place of the call. */
    showsDeclaration: false,
    /** The figure that fills the screen. */
    screen: undefined,
    /** Each figure's zoom factor, by its id. */
    zooms: {},
    /** The words in the search box, while that is open. */
    search: undefined,
    /** Why the address could not be followed. */
    notice: undefined,
    /** Whether an address chose the step, and the reader has done nothing since. */
    isArriving: false,
  };
  let state = NOTHING;
  const watchers = [];
  const tell = (hook, ...args) => watchers.forEach((watcher) => watcher[hook]?.(...args));

  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const topOf = (element) => element.getBoundingClientRect().top;
  const stepsOf = (figure) => all(".step", figure);
  const figureOf = (element) => element?.closest(".flow");
  const scrollDown = (top) => (state.screen ?? window).scrollBy({ top, behavior: "instant" });

  /** Applies changes to the state and notifies the watchers. `anchor` keeps its position on the screen. */
  const set = (changes, anchor = "chosen" in changes ? (changes.chosen ?? state.chosen) : undefined) => {
    const before = state;
    const next = { ...state, ...("chosen" in changes && { showsDeclaration: false, notice: undefined }), ...changes };
    // A doc site may remove figures with no reload.
    for (const part of ["chosen", "screen"]) if (!next[part]?.isConnected) next[part] = undefined;
    if (next.screen && next.chosen && !next.screen.contains(next.chosen))
      next[changes.screen ? "chosen" : "screen"] = undefined;
    const top = anchor && topOf(anchor);
    state = next;
    tell("draw", state, before);
    if (anchor) scrollDown(topOf(anchor) - top);
    tell("settle", state, before, anchor);
    if (state.chosen !== before.chosen) writeAddress(before.chosen);
  };

  // The address

  const decoded = (hash) => new URLSearchParams(`id=${hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("id");
  const labelOf = (step) => /^\d+\. (.*), from /s.exec(step.getAttribute("aria-label"))[1];
  const labelled = (figure, label) => stepsOf(figure).filter((step) => labelOf(step) === label);

  /** A step is `flow-pay-step-4`, or `flow-pay-step-save@2` for the second arrow with that label. */
  const readAddress = () => {
    const id = decoded(location.hash);
    const [, figureId = "", label, count] = /^((?:flow-|sketch-|story).*?)-step-(?:\d+|(.+)@(\d+))$/s.exec(id) ?? [];
    const figure = document.getElementById(figureId);
    const target = document.getElementById(id) ?? (figure && label && labelled(figure, label)[count - 1]);
    return { target, figure, isStep: figureId !== "" };
  };

  /** A hash that names the chosen step by its label, since that survives an edit and its number does not. */
  const lastingHash = () => {
    const { chosen } = state;
    if (!chosen?.matches(".step")) return location.hash;
    const [figure, label] = [figureOf(chosen), labelOf(chosen)];
    return `#${figure.id}-step-${encodeURIComponent(label)}@${labelled(figure, label).indexOf(chosen) + 1}`;
  };

  const writeAddress = (former) => {
    const { chosen } = state;
    const { target } = readAddress();
    const isStep = chosen?.matches(".step");
    // A diagram's own address stands for its first step.
    if (isStep ? target === figureOf(chosen) && stepsOf(target)[0] === chosen : target !== former) return;
    // A doc site's router keeps its own state in the history.
    history.replaceState(history.state, "", location.pathname + location.search + (isStep ? `#${chosen.id}` : ""));
  };

  const choose = (link) => {
    set({ chosen: link });
    link.focus({ preventScroll: true });
  };

  const followAddress = () => {
    const { target, figure, isStep } = readAddress();
    const isWalkedInto = target?.matches(".flow") && state.chosen?.isConnected;
    const step = isWalkedInto ? stepsOf(target)[0] : target?.closest?.(".step");
    if (step) {
      choose(step);
      (isWalkedInto ? target : step).scrollIntoView({ block: isWalkedInto ? "start" : "center", behavior: "instant" });
      set({ isArriving: true }, step);
    } else if (isStep && !target) {
      const notice = figure
        ? "The step that this address names is no longer in the diagram."
        : "The diagram that this address names is no longer on the page.";
      set({ chosen: undefined, notice });
      figure?.scrollIntoView({ behavior: "instant" });
    } else if (target && (isWalkedInto || state.screen?.contains(target) === false)) {
      set({ screen: undefined, ...(isWalkedInto && { chosen: undefined }) });
      target.scrollIntoView({ behavior: "instant" });
    }
  };

  // Saving and restoring the view

  const namesOf = (figure) => stepsOf(figure).map((step) => step.getAttribute("aria-label").replace(/^\d+/, ""));
  /** The lists and boxes that the reader has opened or closed, by name. The others stay as their author has them. */
  let toggled = {};
  const nameOfDetails = (details) => figureOf(details)?.id ?? details.firstElementChild?.textContent;
  const noteToggle = ({ target }) => {
    const details = target.closest?.("main summary")?.parentElement;
    if (details) toggled[nameOfDetails(details)] = !details.open;
  };

  /** The view as plain data. */
  const save = () => {
    const { chosen, screen, showsDeclaration, zooms, search } = state;
    const figure = figureOf(chosen);
    return {
      kept: { showsDeclaration, zooms, search },
      screen: screen?.id,
      chosen: chosen && {
        id: (figure ?? chosen).id,
        top: topOf(chosen),
        ...(figure && { names: namesOf(figure), index: stepsOf(figure).indexOf(chosen) }),
      },
      scrolled: [scrollY, screen?.scrollTop ?? 0],
      sideways: all(".flow > .canvas").map((canvas) => [figureOf(canvas).id, canvas.scrollLeft]),
      toggled,
      input: all("main input").indexOf(document.activeElement),
    };
  };

  /**
   * Finds the step that best matches the old one and its neighbours, since numbers shift when a call is added or
   * removed.
   */
  const sameStep = (figure, { names: before, index }) => {
    const names = namesOf(figure);
    const likeness = (at) =>
      [0, 0, 0, -1, 1].filter((beside) => names[at + beside] === before[index + beside]).length -
      Math.abs(at - index) / 1000;
    return stepsOf(figure)[[...names.keys()].sort((a, b) => likeness(b) - likeness(a))[0]];
  };

  /** @param heirId The figure that replaces the chosen step's, if that is not on this page. */
  const restore = (saved, heirId) => {
    const isInherited = (id) => heirId && id === saved.chosen?.id && !document.getElementById(id);
    const find = (id) => document.getElementById(isInherited(id) ? heirId : id) ?? undefined;
    const holder = saved.chosen && find(saved.chosen.id);
    const chosen = holder && saved.chosen.names ? sameStep(holder, saved.chosen) : holder;
    const zooms = Object.fromEntries(Object.entries(saved.kept.zooms).map(([id, zoom]) => [find(id)?.id, zoom]));
    toggled = Object.fromEntries(
      Object.entries(saved.toggled).map(([name, isOpen]) => [find(name)?.id ?? name, isOpen]),
    );
    for (const details of all("main details")) details.open = toggled[nameOfDetails(details)] ?? details.open;
    set({ ...saved.kept, search: undefined, zooms, chosen, screen: saved.screen && find(saved.screen) });
    scrollTo({ top: saved.scrolled[0], behavior: "instant" });
    state.screen?.scrollTo({ top: saved.scrolled[1], behavior: "instant" });
    for (const [id, left] of saved.sideways) find(id)?.querySelector(".canvas").scrollTo({ left });
    if (chosen) scrollDown(topOf(chosen) - saved.chosen.top);
    (all("main input")[saved.input] ?? chosen)?.focus({ preventScroll: true });
    // The search box opens last, so that it lies over a figure that fills the screen.
    set({ search: saved.kept.search });
  };

  /** Keeps the view while `change` replaces figures. */
  const redraw = (change) => {
    const saved = save();
    set(NOTHING);
    change();
    adoptFigures();
    restore(saved);
  };

  // Figures

  const adoptFigures = () => {
    const added = all("figure.flow:not(.ready):has(> .canvas)");
    for (const figure of added) {
      figure.classList.add("ready");
      tell("setUp", figure);
    }
    return added.length > 0;
  };

  /** The last script calls this, once all the watchers are registered. */
  const start = () => {
    // In a doc site the figures may come later, and the address must wait for them.
    if (adoptFigures() || document.getElementById("seqdoc-main")) followAddress();
    const observer = new MutationObserver(() => adoptFigures() && followAddress());
    observer.observe(document.documentElement, { childList: true, subtree: true });
    addEventListener("hashchange", followAddress);
    addEventListener("click", noteToggle);
    for (const type of ["wheel", "pointerdown", "keydown"])
      addEventListener(type, () => state.isArriving && set({ isArriving: false }), { capture: true, passive: true });
  };

  return {
    get state() {
      return state;
    },
    /**
     * A watcher may have `setUp(figure)` for each new figure, `draw(state, before)` to change the page, and
     * `settle(state, before, anchor)` to measure and scroll once all have drawn.
     */
    watch: (watcher) => void watchers.push(watcher),
    set,
    choose,
    stepsOf,
    scrollDown,
    followAddress,
    lastingHash,
    save,
    restore,
    redraw,
    start,
  };
})();
