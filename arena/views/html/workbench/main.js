// The workbench. Each part draws itself from the site's state, and this starts them.

import { draft, isUnsaved } from "./draft.js";
import "./entry.js";
import "./files.js";
import { byId, make, showView, warn } from "./page.js";
import { play } from "./practice.js";
import { poll, state, watch } from "./site.js";

for (const tab of byId("views").children) tab.onclick = () => showView(tab.getAttribute("aria-controls"));
byId("alert").lastChild.onclick = () => warn();

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !draft.version) return;
  event.preventDefault();
  play();
});

// A page must not stay on show for someone who has signed out, but nor may typing be lost.
addEventListener("unreached", ({ detail: error }) => {
  if (error.status !== 401) return;
  if (!isUnsaved()) return location.reload();
  warn("You are no longer signed in here, and your last changes are not saved. ", make("a", { href: "sign-in.html", target: "_blank" }, "Sign in again"), ", and they will be.");
});

// They can still start another.
draft.addEventListener("unreadable", ({ detail: error }) => {
  warn(`Your draft can't be opened. ${error.message}`);
  byId("welcome").hidden = false;
});

watch(({ version }) => version || draft.version || (byId("welcome").hidden = false));
showView("reference");
await poll();
if (state?.latest?.played.length) showView("replay");
