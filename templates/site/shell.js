// The menu, the page's outline, buttons that copy code, and the filter of the function index.
{
  const menu = document.querySelector(".menu");
  const sidebar = document.querySelector(".sidebar");
  const showMenu = (isOpen) => menu.setAttribute("aria-expanded", document.body.classList.toggle("menu-open", isOpen));
  addEventListener("click", ({ target }) => {
    if (!sidebar.contains(target)) showMenu(menu.contains(target) && menu.ariaExpanded !== "true");
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && showMenu(false));
  sidebar.scrollTop = (sidebar.querySelector("[aria-current]")?.offsetTop ?? 0) - sidebar.clientHeight * 0.7;
}

{
  const outline = document.querySelector(".outline");
  const links = [...(outline?.querySelectorAll("a") ?? [])];
  const headings = links.map((link) => document.getElementById(link.getAttribute("href").slice(1)));
  const figures = [...document.querySelectorAll(".flow")];
  const isBeside = matchMedia("(width >= 1280px)");

  const follow = () => {
    const current = headings.findLastIndex((heading) => heading?.getBoundingClientRect().top < 140);
    for (const [index, link] of links.entries()) link.ariaCurrent = index === current ? "true" : null;
    const own = outline.getBoundingClientRect();
    const covers = ({ top, right, bottom }) => right > own.left && top < own.bottom + 16 && bottom > own.top - 16;
    outline.classList.toggle(
      "covered",
      isBeside.matches && figures.some((each) => covers(each.getBoundingClientRect())),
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

document.querySelector(".filter")?.addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const name of document.querySelectorAll(".functions dt"))
    name.parentElement.hidden = !name.textContent.toLowerCase().includes(wanted);
});
