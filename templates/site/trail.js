// Under `serve`, the breadcrumb trail to a story. Its address holds one `from` for each page on the trail: that page's
// address, a space, and its title.
{
  const STORY = document.getElementById("seqdoc-live").dataset.story;
  const trailOf = (address) => new URL(address).searchParams.getAll("from");

  const withTrail = (address, trail) => {
    const url = new URL(address);
    url.searchParams.delete("from");
    for (const from of url.pathname === STORY ? trail : []) url.searchParams.append("from", from);
    return url;
  };

  const here = () => {
    const { pathname, search } = withTrail(location.href, []);
    const title = document.querySelector("h1")?.textContent ?? document.title;
    return `${pathname}${search}${window.seqdocView?.lastingHash() ?? ""} ${title}`;
  };

  // The crumbs that the server wrote lead to lists. Each gets the filter that its list was left with.
  const written = [...document.querySelectorAll(".trail a, .crumbs a")];
  const filterKey = ({ pathname }) => `seqdoc-filter ${pathname}`;
  for (const crumb of written) crumb.search ||= sessionStorage.getItem(filterKey(crumb)) ?? "";
  if (location.pathname !== STORY)
    addEventListener("pagehide", () => sessionStorage.setItem(filterKey(location), location.search));

  /** The trail to this page. A page that is not a story may still have been reached from a list. */
  const trailHere = () =>
    location.pathname === STORY
      ? trailOf(location.href)
      : written.slice(0, 1).map(({ pathname, search, textContent }) => `${pathname}${search} ${textContent}`);

  /** Adds the trail to a story's link just before it is used, so that it has the current step and filter. */
  const addTrail = ({ type, target }) => {
    const link = target.closest?.("a[href]:not(.trail a, .results a)");
    if (link?.pathname !== STORY || link.getAttribute("href").startsWith("#")) return;
    const isSamePage = link.matches("[data-in-place]") && location.pathname === STORY;
    link.href = withTrail(link.href, [...trailHere(), ...(isSamePage ? [] : [here()])]);
    // Put the step's lasting hash in the history too, so that Back finds the same call.
    if (type === "click" && !isSamePage && window.seqdocView?.state.chosen)
      history.replaceState(history.state, "", window.seqdocView.lastingHash() || location.href);
  };
  for (const type of ["pointerdown", "focusin", "click"]) addEventListener(type, addTrail, true);

  const crumbs = document.querySelector(".trail");
  const trail = crumbs ? trailOf(location.href) : [];
  for (const [index, from] of trail.entries()) {
    const [address, ...words] = from.split(" ");
    // Anybody can write an address, so link only those of this site.
    if (!URL.canParse(address, location.href) || new URL(address, location.href).origin !== location.origin) continue;
    const href = withTrail(new URL(address, location.href), trail.slice(0, index));
    const [entries, arrow] = crumbs.children;
    // The trail starts at the list of entries in any case.
    if (index === 0 && ["Explore the code", entries.textContent].includes(words.join(" "))) {
      entries.href = href;
      continue;
    }
    const textContent = words.join(" ") || (href.searchParams.get("symbol") ?? href.pathname);
    crumbs.append(Object.assign(document.createElement("a"), { href, textContent }), " ", arrow.cloneNode(true), " ");
  }
}
