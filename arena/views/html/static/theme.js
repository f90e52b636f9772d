// Light or dark. It follows the system until the reader chooses, as for a projector.
// This runs before the page is drawn, so that it never flashes in the other theme.
"use strict";

{
  const root = document.documentElement;
  const remember = (action) => {
    try {
      return action(localStorage);
    } catch {
      return null; // some browsers give a page from disk no storage
    }
  };
  root.style.colorScheme = remember((storage) => storage.getItem("theme")) ?? "";

  addEventListener("click", (event) => {
    // As a link, it would take the place of whatever the address keeps after its #.
    if (event.target.matches(".skip")) return event.preventDefault(), document.getElementById("main").focus();
    if (event.target.id !== "theme") return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.style.colorScheme = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
    remember((storage) => storage.setItem("theme", root.style.colorScheme));
  });
}
