// The menu, the page's outline, buttons that copy code, and the filter of an index.
{
  const menu = document.querySelector(".menu");
  const sidebar = document.querySelector(".sidebar");
  const current = sidebar.querySelector("[aria-current]");
  const scrollToCurrent = () => (sidebar.scrollTop = (current?.offsetTop ?? 0) - sidebar.clientHeight * 0.7);
  const showMenu = (isOpen) => {
    menu.ariaExpanded = document.body.classList.toggle("menu-open", isOpen);
    if (!isOpen) return;
    scrollToCurrent();
    (current ?? sidebar.querySelector("a")).focus({ preventScroll: true });
  };
  addEventListener("click", ({ target }) => {
    if (!sidebar.contains(target)) showMenu(menu.contains(target) && menu.ariaExpanded !== "true");
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || menu.ariaExpanded !== "true") return;
    showMenu(false);
    menu.focus();
  });
  scrollToCurrent();
}

{
  const outline = document.querySelector(".outline");
  const links = [...(outline?.querySelectorAll("a") ?? [])];
  const headings = links.map((link) => document.getElementById(link.getAttribute("href").slice(1)));
  const isBeside = matchMedia("(width >= 1280px)");

  const follow = () => {
    const current = headings.findLastIndex((heading) => heading?.getBoundingClientRect().top < 140);
    for (const [index, link] of links.entries()) link.ariaCurrent = index === current ? "true" : null;
    const own = outline.getBoundingClientRect();
    const covers = ({ top, right, bottom }) => right > own.left && top < own.bottom + 16 && bottom > own.top - 16;
    outline.classList.toggle(
      "covered",
      isBeside.matches &&
        [...document.querySelectorAll(".flow, .map")].some((each) => covers(each.getBoundingClientRect())),
    );
  };

  if (outline) {
    const fold = () => (outline.querySelector("details").open = isBeside.matches);
    isBeside.addEventListener("change", fold);
    fold();
    addEventListener("scroll", follow, { passive: true });
    new ResizeObserver(follow).observe(document.querySelector("main"));
  }
}

for (const block of navigator.clipboard ? document.querySelectorAll(".code") : []) {
  const button = Object.assign(document.createElement("button"), { className: "copy scripted", textContent: "Copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(block.querySelector("pre").textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  block.append(button);
}

// The filter is kept in the address, so that Back finds it again.
for (const filter of document.querySelectorAll(".filter")) {
  const unmatched = Object.assign(document.createElement("p"), { className: "unmatched", role: "status" });
  filter.after(unmatched);
  const apply = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const name of document.querySelectorAll(".functions dt"))
      name.parentElement.hidden = !words.every((word) => name.textContent.toLowerCase().includes(word));
    const isEmpty = filter.value && !document.querySelector(".functions > :not([hidden])");
    unmatched.textContent = isEmpty ? `Nothing here matches “${filter.value}”.` : "";
  };
  filter.addEventListener("input", () => {
    history.replaceState(null, "", filter.value ? `?filter=${encodeURIComponent(filter.value)}` : location.pathname);
    apply();
  });
  filter.value = new URLSearchParams(location.search).get("filter") ?? "";
  apply();
}
