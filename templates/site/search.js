// Search. Its library and data are loaded on first use, as scripts, since a page from file:// cannot fetch.
{
  const view = window.seqdocView;
  /** Other kinds weigh 1. */
  const WEIGHTS = { page: 3, function: 0.8 };
  const BATCH = 40;
  /** This many results of each kind come first, so that one kind cannot crowd out the others. */
  const BEST_OF_KIND = 2;
  const here = document.currentScript.src;
  const dialog = document.querySelector("dialog.search");
  const input = dialog.querySelector("input");
  const results = dialog.querySelector(".results");
  const status = dialog.querySelector("[role=status]");
  let loading;
  /** Settles when the results for the words in the box are listed. */
  let searching;
  /** The results that are not listed yet. */
  let unlisted = [];

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  /** Gives the data that the script holds, if it holds any. */
  const load = (name) =>
    new Promise((resolve, onerror) => {
      const onload = () => resolve(window.seqdocSearchData);
      document.head.append(element("script", { src: new URL(name, here), onload, onerror }));
    });

  const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const partsOf = (word) => word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u);
  const squeezed = (text) => wordsOf(text).join("").toLowerCase();

  const addLoaded = (index, data) =>
    index.addAllAsync(
      data.map((found) => ({ ...found, id: index.entries.push(found) - 1 })),
      { chunkSize: 2000 },
    );

  /** Loads the code's functions, which `serve` sends later than the pages. */
  const loadMore = async (index) => {
    await load(window.seqdocMoreToSearch).then(
      (data) => addLoaded(index, data),
      () => {},
    );
    index.more = undefined;
    if (dialog.open) await search();
  };

  const loadIndex = async () => {
    const [, data] = await Promise.all([load("minisearch.js"), load("search-data.js")]);
    const index = new window.MiniSearch({
      fields: ["title", "text"],
      // `setPodStatus` is also found by `pod status`, `PodStatus` and `podstatus`.
      tokenize: (text) =>
        wordsOf(text)
          .map(partsOf)
          .flatMap((parts) => [...new Set(parts.flatMap((part, at) => [part, parts.slice(at).join("")]))]),
      searchOptions: {
        tokenize: (text) => wordsOf(text).flatMap(partsOf),
        prefix: true,
        weights: { prefix: 0.8, fuzzy: 0.3 },
        combineWith: "AND",
        boost: { title: 4 },
      },
    });
    index.entries = [];
    await addLoaded(index, data);
    if (window.seqdocMoreToSearch) index.more = loadMore(index);
    return index;
  };

  /** The index's term that is nearest to a word: with two letters swapped, or else one or two edits away. */
  const nearestTerm = (index, word) => {
    const swaps = Array.from(word.slice(1), (letter, at) => word.slice(0, at) + letter + word[at] + word.slice(at + 2));
    const tries = [
      word.length > 2 && { queries: swaps },
      word.length > 3 && { queries: [word], fuzzy: 1 },
      word.length > 4 && { queries: [word], fuzzy: 2 },
      word.length > 4 && { queries: swaps, prefix: true },
    ];
    return tries
      .filter(Boolean)
      .map((options) => index.search({ prefix: false, combineWith: "OR", ...options })[0]?.terms[0])
      .find(Boolean);
  };

  /** Corrects a word that has no match, as a whole name or else part by part. */
  const corrected = (index, word) => {
    if (index.search(word).length > 0) return word;
    const parts = partsOf(word);
    const byParts = () => (parts.length > 1 ? parts.map((part) => corrected(index, part)).join(" ") : word);
    return nearestTerm(index, word.toLowerCase()) ?? byParts();
  };

  const find = (index, query) => {
    const phrase = squeezed(query);
    const boostOf = ({ kind, title, text }) =>
      (WEIGHTS[kind] ?? 1) * (squeezed(title) === phrase ? 9 : squeezed(title + text).includes(phrase) ? 4 : 1);
    const counts = {};
    const found = index
      .search(query)
      .map(({ id, terms, score }) => ({ ...index.entries[id], terms, score: score * boostOf(index.entries[id]) }))
      .map((each, at) => ({ ...each, id: `seqdoc-result-${at}` }))
      .sort((a, b) => b.score - a.score);
    for (const each of found) {
      const { kind } = each;
      each.isBest = (counts[kind] = (counts[kind] ?? 0) + 1) <= BEST_OF_KIND;
    }
    return found.sort((a, b) => b.isBest - a.isBest);
  };

  const resultFor = ({ id, terms, kind, href, title, where, text }) => {
    // Terms hold only letters and digits.
    const pattern = new RegExp(`(${terms.toSorted((a, b) => b.length - a.length).join("|")})`, "i");
    const marked = (words) => words.split(pattern).map((part, at) => (at % 2 ? element("mark", {}, part) : part));
    const phrase = text.search(new RegExp(wordsOf(input.value).join(".?"), "i"));
    const start = Math.max(0, (phrase < 0 ? text.search(pattern) : phrase) - 30);
    const around = (start > 0 ? "…" : "") + text.slice(start, start + 160);
    return element(
      "a",
      { href: new URL(`../${href}`, here), id, role: "option", tabIndex: -1 },
      element("b", {}, ...marked(title)),
      element("span", { className: "chip" }, kind),
      element("small", {}, where, where && text ? " · " : "", ...marked(around)),
    );
  };

  const select = (chosen) => {
    for (const result of results.children) result.ariaSelected = result === chosen;
    input.setAttribute("aria-activedescendant", chosen?.id ?? "");
    chosen?.scrollIntoView({ block: "nearest" });
  };

  const listMore = () => results.append(...unlisted.splice(0, BATCH).map(resultFor));

  const selected = () => results.querySelector("[aria-selected=true]");

  const list = async () => {
    if (!loading) status.textContent = "Loading the index…";
    const index = await (loading ??= loadIndex()).catch(() => undefined);
    if (!index) {
      loading = undefined;
      const retry = element("button", { className: "retry", onclick: () => (input.focus(), search()) }, "Try again");
      status.replaceChildren("The index could not be loaded. ", retry);
      return undefined;
    }
    const typed = wordsOf(input.value);
    const query = typed.map((word) => corrected(index, word)).join(" ");
    // A result that the reader has moved to stays chosen when more data comes.
    const kept = results.dataset.for === input.value && selected()?.previousElementSibling && selected().href;
    results.dataset.for = input.value;
    unlisted = find(index, query);
    const { length } = unlisted;
    results.replaceChildren();
    listMore();
    results.hidden = length === 0;
    input.ariaExpanded = length > 0;
    const count = length === 1 ? "1 result" : `${length || "No"} results`;
    const mended = length > 0 && query !== typed.join(" ") ? `For “${query}”: ` : "";
    status.textContent = input.value.trim() ? mended + count : "↑ ↓ to choose, Enter to open, Esc to close";
    if (index.more) status.append(" · Still reading the code’s functions…");
    select([...results.children].find(({ href }) => href === kept) ?? results.firstElementChild);
    return { index, isExact: length > 0 && !mended };
  };
  const search = () => (searching = list());

  /**
   * Opens the selected result. If Enter comes before the index has loaded, it waits, and gives up if the reader has
   * typed more.
   */
  const openSelected = async () => {
    const words = input.value;
    if (results.dataset.for === words && selected()) return selected().click();
    const { index, isExact } = (await searching) ?? {};
    if (!isExact) await index?.more;
    if (view.state.search === words) selected()?.click();
  };

  view.watch({
    draw(state, before) {
      if (state.search === before.search) return;
      if (state.search === undefined) return dialog.close();
      if (input.value !== state.search) input.value = state.search;
      if (!dialog.open) dialog.showModal();
      input.focus();
      void search();
    },
  });
  const open = () => {
    view.set({ search: input.value });
    input.select();
  };
  const close = () => view.set({ search: undefined });

  // Under `serve`, the index is out of date after a save.
  addEventListener("seqdoc-refreshed", () => {
    loading = undefined;
    if (dialog.open) void search();
  });
  document.querySelector(".search-open").addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const isSlash = event.key === "/" && !event.target.closest("input, textarea");
    if (dialog.open || !(isSlash || (event.key === "k" && (event.ctrlKey || event.metaKey)))) return;
    event.preventDefault();
    open();
  });
  input.addEventListener("input", () => view.set({ search: input.value }));
  results.addEventListener("scroll", () => {
    if (results.scrollTop + 2 * results.clientHeight > results.scrollHeight) listMore();
  });
  input.addEventListener("keydown", (event) => {
    const chosen = selected();
    const action = {
      ArrowDown() {
        if (!chosen?.nextElementSibling) listMore();
        select(chosen?.nextElementSibling ?? results.firstElementChild);
      },
      ArrowUp: () => select(chosen?.previousElementSibling ?? results.lastElementChild),
      Enter: openSelected,
      Escape: close,
    }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
  dialog.addEventListener("close", () => dialog.open || close());
  dialog.addEventListener("click", ({ target }) => {
    const link = target.closest("a");
    if (target === dialog || link) close();
    // The browser fires no `hashchange` if the address is already the page's.
    if (link?.href === location.href) view.followAddress();
  });
}
