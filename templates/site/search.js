// Search. Its library and data are loaded on first use, as scripts, since a page from file:// cannot fetch.
{
  const MOST_RESULTS = 30;
  const WEIGHTS = { page: 2, function: 1, step: 0.6 };
  const here = document.currentScript.src;
  const dialog = document.querySelector("dialog.search");
  const input = dialog.querySelector("input");
  const results = dialog.querySelector(".results");
  const status = dialog.querySelector("[role=status]");
  let loading;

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

  const loadIndex = async () => {
    await Promise.all([load("minisearch.js"), load("search-data.js")]);
    const index = new window.MiniSearch({
      fields: ["title", "text"],
      // `setPodStatus` is also found by `pod status`.
      tokenize: (text) =>
        wordsOf(text).flatMap((word) => [
          ...new Set([word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u)]),
        ]),
      searchOptions: {
        tokenize: wordsOf,
        prefix: true,
        weights: { prefix: 0.8, fuzzy: 0.3 },
        fuzzy: (term) => (term.length > 4 ? 1 : 0),
        combineWith: "AND",
        boost: { title: 4 },
        boostDocument: (id) => WEIGHTS[window.seqdocSearchData[id].kind],
      },
    });
    index.addAll(window.seqdocSearchData.map((found, id) => ({ ...found, id })));
    return index;
  };

  const resultFor = ({ id, terms }) => {
    const { kind, href, title, where, text } = window.seqdocSearchData[id];
    // Terms hold only letters and digits.
    const pattern = new RegExp(`(${terms.toSorted((a, b) => b.length - a.length).join("|")})`, "i");
    const marked = (words) => words.split(pattern).map((part, at) => (at % 2 ? element("mark", {}, part) : part));
    const start = Math.max(0, text.search(pattern) - 30);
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

  const search = async () => {
    const found = (await (loading ??= loadIndex())).search(input.value);
    results.replaceChildren(...found.slice(0, MOST_RESULTS).map(resultFor));
    results.hidden = found.length === 0;
    input.ariaExpanded = found.length > 0;
    const count = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
    status.textContent = input.value.trim() ? count : "↑ ↓ to choose, Enter to open, Esc to close";
    select(results.firstElementChild);
  };

  const open = () => {
    dialog.showModal();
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
  input.addEventListener("input", search);
  input.addEventListener("keydown", (event) => {
    const chosen = results.querySelector("[aria-selected=true]");
    const action = {
      ArrowDown: () => select(chosen?.nextElementSibling ?? results.firstElementChild),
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
