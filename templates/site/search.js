// Search. Its library and data are loaded on first use, as scripts, since a page from file:// cannot fetch.
{
  const WEIGHTS = { page: 3, step: 1, function: 0.8, story: 1 };
  const BATCH = 40;
  /** So many of each kind come first, so that one kind cannot crowd out the others. */
  const BEST_OF_KIND = 2;
  const here = document.currentScript.src;
  const dialog = document.querySelector("dialog.search");
  const input = dialog.querySelector("input");
  const results = dialog.querySelector(".results");
  const status = dialog.querySelector("[role=status]");
  let loading;
  /** All that the index holds, by id. */
  const entries = [];
  /** The results that are not listed yet. */
  let unlisted = [];

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  const load = (name) =>
    new Promise((onload, onerror) =>
      document.head.append(element("script", { src: new URL(name, here), onload, onerror })),
    );

  const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const partsOf = (word) => word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u);
  const squeezed = (text) => wordsOf(text).join("").toLowerCase();

  const addLoaded = (index) =>
    index.addAllAsync(
      window.seqdocSearchData.map((found) => ({ ...found, id: entries.push(found) - 1 })),
      { chunkSize: 2000 },
    );

  /** Under `serve`, the code's own functions come later than the pages. */
  const loadMore = async (index) => {
    await load(window.seqdocMoreToSearch).then(
      () => addLoaded(index),
      () => {},
    );
    window.seqdocMoreToSearch = undefined;
    await search(results.querySelector("[aria-selected=true]")?.id);
  };

  const loadIndex = async () => {
    await Promise.all([load("minisearch.js"), load("search-data.js")]);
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
    await addLoaded(index);
    if (window.seqdocMoreToSearch) void loadMore(index);
    return index;
  };

  const find = (index, query) => {
    // Only a word that is nowhere is taken for a slip. Two letters that changed places are two edits.
    const fuzzy = (term) => (term.length < 4 || index.search(term).length > 0 ? 0 : term.length > 4 ? 2 : 1);
    const phrase = squeezed(query);
    const boostOf = ({ kind, title, text }) =>
      WEIGHTS[kind] * (squeezed(title) === phrase ? 9 : squeezed(title + text).includes(phrase) ? 4 : 1);
    const counts = {};
    const found = index
      .search(query, { fuzzy })
      .map((each) => ({ ...each, score: each.score * boostOf(entries[each.id]) }))
      .sort((a, b) => b.score - a.score);
    for (const each of found) {
      const { kind } = entries[each.id];
      each.isBest = (counts[kind] = (counts[kind] ?? 0) + 1) <= BEST_OF_KIND;
    }
    return found.sort((a, b) => b.isBest - a.isBest);
  };

  const resultFor = ({ id, terms }) => {
    const { kind, href, title, where, text } = entries[id];
    // Terms hold only letters and digits.
    const pattern = new RegExp(`(${terms.toSorted((a, b) => b.length - a.length).join("|")})`, "i");
    const marked = (words) => words.split(pattern).map((part, at) => (at % 2 ? element("mark", {}, part) : part));
    const phrase = text.search(new RegExp(wordsOf(input.value).join(".?"), "i"));
    const start = Math.max(0, (phrase < 0 ? text.search(pattern) : phrase) - 30);
    const around = (start > 0 ? "…" : "") + text.slice(start, start + 160);
    return element(
      "a",
      { href: new URL(`../${href}`, here), id: `seqdoc-result-${id}`, role: "option", tabIndex: -1 },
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

  const search = async (keptId) => {
    if (!loading) status.textContent = "Loading the index…";
    const index = await (loading ??= loadIndex()).catch(() => undefined);
    if (!index) {
      loading = undefined;
      const retry = element("button", { className: "retry", onclick: open }, "Try again");
      status.replaceChildren("The index could not be loaded. ", retry);
      return;
    }
    unlisted = find(index, input.value);
    const { length } = unlisted;
    results.replaceChildren();
    listMore();
    results.hidden = length === 0;
    input.ariaExpanded = length > 0;
    const count = length === 1 ? "1 result" : `${length || "No"} results`;
    status.textContent = input.value.trim() ? count : "↑ ↓ to choose, Enter to open, Esc to close";
    if (window.seqdocMoreToSearch) status.append(" · Still reading the code’s functions…");
    select((keptId && document.getElementById(keptId)) || results.firstElementChild);
  };

  const open = () => {
    dialog.showModal();
    input.focus();
    input.select();
    void search();
  };

  document.querySelector(".search-open").addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const isSlash = event.key === "/" && !event.target.closest("input, textarea");
    if (dialog.open || !(isSlash || (event.key === "k" && (event.ctrlKey || event.metaKey)))) return;
    event.preventDefault();
    open();
  });
  input.addEventListener("input", () => search());
  results.addEventListener("scroll", () => {
    if (results.scrollTop + 2 * results.clientHeight > results.scrollHeight) listMore();
  });
  input.addEventListener("keydown", (event) => {
    const chosen = results.querySelector("[aria-selected=true]");
    const action = {
      ArrowDown() {
        if (!chosen?.nextElementSibling) listMore();
        select(chosen?.nextElementSibling ?? results.firstElementChild);
      },
      ArrowUp: () => select(chosen?.previousElementSibling ?? results.lastElementChild),
      Enter: () => chosen?.click(),
      Escape: () => dialog.close(),
    }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
  dialog.addEventListener("click", ({ target }) => (target === dialog || target.closest("a")) && dialog.close());
}
