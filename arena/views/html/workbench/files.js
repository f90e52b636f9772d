// The list of files: adding, renaming and deleting them.

import { draft, refile, save } from "./draft.js";
import { open } from "./editor.js";
import { button, byId, make, named, prose } from "./page.js";

async function change(files, newName) {
  const isTaken = newName && (draft.docs.has(newName) || draft.kept.includes(newName) || Object.hasOwn(draft.added, newName));
  try {
    if (isTaken) throw new Error(`There is a file called \`${newName}\` already.`);
    await refile(files);
  } catch (error) {
    return byId("filing-problem").replaceChildren(...prose(error.message));
  }
  byId("filing-problem").replaceChildren();
  if (!newName) return;
  byId("filing").close();
  byId("new-name").value = "";
  open(newName);
}

function rename(name) {
  const to = prompt(`Rename ${name} to:`, name)?.trim();
  if (to && to !== name) change({ [name]: undefined, [to]: draft.docs.get(name).getValue() }, to);
}

function drawListing() {
  const added = Object.keys(draft.added), names = [...new Set([...draft.docs.keys(), ...draft.kept, ...added])].sort();
  const labelled = (label, name, action) => Object.assign(button(label, action, "plain"), { ariaLabel: `${label} ${name}` });
  byId("listing").replaceChildren(...names.map((name) => make("li", {},
    make("span", {}, named(name), " ", make("small", {}, added.includes(name) ? "the course's own" : draft.docs.has(name) ? "" : "kept as it is")),
    draft.docs.has(name) && !added.includes(name) && labelled("Rename", name, () => rename(name)),
    !added.includes(name) && labelled("Delete", name, () => confirm(`Delete ${name}?`) && change({ [name]: undefined })))));
}

draft.addEventListener("files", () => byId("filing").open && drawListing());
byId("manage").onclick = () => (drawListing(), byId("filing-problem").replaceChildren(), byId("filing").showModal());
byId("adding").onsubmit = (event) => {
  event.preventDefault();
  const name = byId("new-name").value.trim();
  change({ [name]: "" }, name);
};

// What is downloaded must have the last few keystrokes.
for (const link of document.querySelectorAll(".download")) {
  link.onclick = (event) => {
    event.preventDefault();
    save().then(() => make("a", { href: link.href, download: "" }).click(), (error) => alert(`The draft is not saved. ${error.message}`));
  };
}
