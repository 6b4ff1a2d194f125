// Under `serve`, keeps the page up to date with the server, and shows what the server is doing.
{
  const { events, version, waiting } = document.currentScript.dataset;
  const overlay = document.querySelector(".live");
  const status = document.querySelector(".live-status");

  // What the server is doing

  /** The server's last status. */
  let server = { version };
  let isStopped = false;
  /** The request for a page that is in progress. */
  let coming;

  const showStatus = () => {
    const task = server.isRefreshing ? "Refreshing" : (coming?.task ?? (waiting !== undefined && "Working"));
    status.hidden = !isStopped && !task;
    status.classList.toggle("stopped", isStopped);
    status.textContent = isStopped
      ? "seqdoc serve has stopped. This page follows the code again once you start it."
      : `${task || ""}${server.doing ? `: ${server.doing.replace(/\S+?\.[cm]?[jt]sx?#/, "")}` : ""}…`;
  };

  /** Shows the overlay again, since only a popover that opens later covers a full-screen figure. */
  const raise = () => {
    overlay.popover = "manual";
    overlay.togglePopover(false);
    overlay.togglePopover(true);
  };

  // Updating the page

  /** These parts are replaced in place. A change to anything else needs a reload. */
  const PARTS = ":is(figure.flow, .code-link, [data-redrawn])";
  const REDRAWN = `${PARTS}:not(${PARTS} *)`;
  const EXCERPTS = "template.excerpt";

  const outlineOf = (page) => {
    const frame = page.body.cloneNode(true);
    const parts = [...frame.querySelectorAll(REDRAWN)];
    for (const part of parts) part.replaceWith(`[${part.id}]`);
    for (const other of frame.querySelectorAll(`${EXCERPTS}, #seqdoc-live, .live-status`)) other.remove();
    return {
      frame: page.title + frame.innerHTML.replace(/\s*\n\s*/g, "\n"),
      parts: parts.map(({ outerHTML }) => outerHTML),
      excerpts: [...page.querySelectorAll(EXCERPTS)].map(({ outerHTML }) => outerHTML).join(""),
    };
  };
  /** The page as the server made it. The site's own scripts have not run yet. */
  let shown = outlineOf(document);

  const redraw = (page, next) => {
    const fresh = [...page.querySelectorAll(REDRAWN)];
    const changed = [...document.querySelectorAll(REDRAWN)]
      .map((part, at) => [part, fresh[at]])
      .filter((_, at) => next.parts[at] !== shown.parts[at]);
    if (changed.length === 0 && next.excerpts === shown.excerpts) return;
    window.seqdocView.redraw(() => {
      for (const [part, replacement] of changed) part.replaceWith(replacement);
      for (const excerpt of document.querySelectorAll(EXCERPTS)) excerpt.remove();
      document.body.append(...page.querySelectorAll(EXCERPTS));
    });
    shown = next;
  };

  const load = (address, isMove) => {
    const saved = window.seqdocView?.save();
    if (saved) sessionStorage.setItem("seqdoc-view", JSON.stringify({ saved, path: new URL(address).pathname }));
    if (isMove) return location.assign(address);
    // Keep the browser from restoring the old step number or scroll position.
    history.scrollRestoration = "manual";
    if (saved?.chosen) history.replaceState(null, "", location.pathname + location.search);
    location.reload();
  };
  addEventListener("load", () => setTimeout(() => (history.scrollRestoration = "auto")));

  /** Shows why a story can no longer be drawn, and leaves the old story under the message. */
  const showFailure = (textContent) => {
    const problems = document.querySelector(".live-problems");
    problems.innerHTML = `<div role="alert"><details open><summary>seqdoc cannot refresh this page.</summary><pre></pre></details></div>`;
    problems.querySelector("pre").textContent = textContent;
    shown.parts[shown.parts.length - 1] = undefined;
  };

  /** A story's canonical address. It names the function, even if the link to it gave a line. */
  const ownAddress = (page, asked) => {
    const own = page.querySelector("[data-address]")?.dataset.address;
    const url = new URL(own ?? asked, asked);
    for (const from of own ? new URL(asked).searchParams.getAll("from") : []) url.searchParams.append("from", from);
    return Object.assign(url, { hash: "" }).href;
  };
  const pageOf = (address) => address.replace(/#.*/, "");
  let shownAddress = location.href;

  /** Shows the page at the address `move`, or else refreshes this one. */
  const show = async (move) => {
    coming?.controller.abort();
    const mine = (coming = { move, controller: new AbortController(), task: move ? "Drawing" : "Refreshing" });
    showStatus();
    const { signal } = mine.controller;
    const html = await fetch(move ?? location.href, { signal })
      .then((response) => response.text())
      .catch(() => undefined);
    if (signal.aborted) return;
    coming = undefined;
    showStatus();
    if (html === undefined) return;
    const page = new DOMParser().parseFromString(html, "text/html");
    const { failure } = page.querySelector(".live-problems")?.dataset ?? {};
    const hasFailed = document.querySelector(".live-problems").dataset.failure || !window.seqdocView;
    if (failure && move) return window.seqdocView.set({ notice: failure });
    if (failure && !hasFailed) return showFailure(failure);
    const next = outlineOf(page);
    const address = ownAddress(page, move ?? location.href);
    if (next.frame !== shown.frame || !window.seqdocView) return load(address, move !== undefined);
    if (move) history.pushState(null, "", (shownAddress = address));
    redraw(page, next);
  };

  const whenReady = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve)).then(() => {
    const view = window.seqdocView;
    if (!view || waiting !== undefined) return;
    history.replaceState(history.state, "", (shownAddress = ownAddress(document, location.href)) + location.hash);
    view.watch({
      draw: (state, before) => state.screen !== before.screen && raise(),
      settle: ({ chosen }, before) => chosen !== before.chosen && drawAhead(chosen),
    });
    const { saved, path } = JSON.parse(sessionStorage.getItem("seqdoc-view")) ?? {};
    sessionStorage.removeItem("seqdoc-view");
    // A story that was opened from a page's diagram inherits that diagram's view.
    if (path === location.pathname) view.restore(saved, "story");
    drawAhead(view.state.chosen);
  });

  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-in-place]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    void show(link.href);
  });
  // Back and Forward go through the views of a story that were drawn in place.
  addEventListener("popstate", async () => {
    const { href } = location;
    if (!document.querySelector("[data-address]") || pageOf(href) === shownAddress) return;
    shownAddress = pageOf(href);
    await show();
    if (shownAddress !== pageOf(href) || href === shownAddress) return;
    history.replaceState(null, "", href);
    window.seqdocView.followAddress();
  });

  // When the reader rests on a folded step, prefetch the stories that it opens.
  let drawing = Promise.resolve();
  let timer;
  const drawAhead = (arrow) => {
    const draw = (key) => {
      const offer = arrow.matches(".chosen") && document.querySelector(`.panel [aria-keyshortcuts=${key}]`);
      return offer && fetch(offer.href, { method: "HEAD" }).catch(() => {});
    };
    clearTimeout(timer);
    if (arrow?.matches(".folded"))
      timer = setTimeout(() => (drawing = drawing.then(() => draw("o")).then(() => draw("e"))), 300);
  };

  // Listening to the server

  const hear = (told) => {
    // The server that this page was waiting for is gone.
    if (isStopped && waiting !== undefined) return location.reload();
    const isNew = told.version !== server.version;
    [server, isStopped] = [told, false];
    showStatus();
    if (!isNew) return;
    void whenReady.then(() => {
      dispatchEvent(new Event("seqdoc-refreshed"));
      return show(coming?.move);
    });
  };

  // A browser allows few connections to one server, so a hidden tab gives up its own.
  let source;
  const listen = () => {
    source?.close();
    if (document.hidden) return;
    let failures = 0;
    source = new EventSource(events);
    source.onopen = () => (failures = 0);
    source.onmessage = ({ data }) => hear(JSON.parse(data));
    // The first failure may only mean that the reader is leaving the page.
    source.onerror = () => {
      isStopped = ++failures > 1;
      showStatus();
    };
  };
  document.addEventListener("visibilitychange", listen);
  listen();
  showStatus();
}
