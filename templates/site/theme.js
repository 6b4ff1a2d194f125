// Runs before the first paint, so that a page never flashes in the other theme.
{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");

  /** A browser may forbid storage. The choice then lasts for this page. */
  const stored = (use) => {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  };

  const apply = (theme = stored((storage) => storage.getItem("seqdoc-theme"))) => {
    root.dataset.theme = theme ?? (system.matches ? "dark" : "light");
    document.querySelector("button.theme")?.setAttribute("aria-pressed", root.dataset.theme === "dark");
  };

  apply();
  system.addEventListener("change", () => apply());
  // The theme may be changed in another tab, or on a later page from which Back returns without a load.
  for (const type of ["pageshow", "storage"]) addEventListener(type, () => apply());
  addEventListener("DOMContentLoaded", () => {
    apply();
    document.querySelector("button.theme")?.addEventListener("click", () => {
      const theme = root.dataset.theme === "dark" ? "light" : "dark";
      stored((storage) => storage.setItem("seqdoc-theme", theme));
      apply(theme);
    });
  });
}
