// The draft as this tab has it, kept in step with the site's.
//
// A save names the version that it follows. If the site has a later one, the two are merged file
// by file. A file that both have changed is a clash, and nothing is saved until it is settled.

import { post, refusal, request, watch } from "./site.js";

const SAVE_MS = 700, RETRY_MS = 3000;

export const draft = Object.assign(new EventTarget(), {
  version: 0,
  docs: new Map(), // the editor's document for each text file
  kept: [], // the files that are not shown
  added: {}, // the course's texts, which can't be changed
  edited: new Set(),
  readme: "",
  clashes: new Map(), // the other's text for each such file, or undefined if they deleted it
  savedBy: "",
  trouble: "",
});

let stored = new Map(); // the texts of `draft.version`
let timer = null, queue = Promise.resolve();
const dropped = new Set(); // kept files that have been deleted here

const tell = (what, detail) => draft.dispatchEvent(new CustomEvent(what, { detail }));
const textOf = (name) => draft.docs.get(name)?.getValue();

// One exchange at a time, so that each starts from the version that the last one left.
function inTurn(action) {
  const done = queue.then(action);
  queue = done.catch(() => {});
  return done;
}

function changes() {
  const names = [...new Set([...stored.keys(), ...draft.docs.keys()])].filter((name) => textOf(name) !== stored.get(name));
  return [...names, ...dropped].map((name) => [name, textOf(name) ?? null]);
}

export const isUnsaved = () => changes().length > 0;

function setText(name, text) {
  const doc = draft.docs.get(name);
  if (text === undefined) return draft.docs.delete(name);
  if (doc) {
    const cursor = doc.getCursor();
    if (doc.getValue() === text) return;
    doc.replaceRange(text, { line: 0, ch: 0 }, { line: doc.lineCount(), ch: 0 }); // so Undo brings it back
    return doc.setCursor(cursor, null, { scroll: false });
  }
  draft.docs.set(name, CodeMirror.Doc(text));
  CodeMirror.on(draft.docs.get(name), "change", saveSoon);
}

function saveSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => save().catch(() => {}), SAVE_MS);
  tell("status");
}

async function pull(isOwn = false) {
  const theirs = await request("/draft");
  if (theirs.version === draft.version) return;
  const texts = new Map(Object.entries(theirs.texts)), taken = [];
  for (const name of new Set([...stored.keys(), ...texts.keys(), ...draft.docs.keys()])) {
    const [was, mine, other] = [stored.get(name), textOf(name), texts.get(name)];
    if (mine === other) draft.clashes.delete(name);
    else if (isOwn || (mine === was && !draft.clashes.has(name))) taken.push(name), setText(name, other);
    else if (other !== was) draft.clashes.set(name, other);
  }
  if (isOwn) draft.clashes.clear(), dropped.clear();
  const isNews = draft.version && !isOwn && taken.length;
  stored = texts;
  Object.assign(draft, {
    version: theirs.version, savedBy: theirs.saved_by, added: theirs.added, readme: theirs.readme,
    kept: theirs.kept.filter((name) => !dropped.has(name)), edited: new Set(theirs.edited),
  });
  tell("files", { isAfresh: isOwn, taken: isNews ? taken : [] });
  tell("status");
}

async function push() {
  for (let files = changes(); files.length; files = changes()) {
    if (draft.clashes.size) throw refusal("Choose between your changes and theirs first.", 409);
    const version = draft.version;
    try {
      draft.version = (await post("save", { version, files: Object.fromEntries(files) })).saved;
    } catch (error) {
      if (error.status === 409) await pull();
      if (draft.version === version) throw error;
      continue;
    }
    for (const [name, text] of files) {
      text === null ? stored.delete(name) : stored.set(name, text);
      dropped.delete(name);
      draft.edited.add(name);
    }
  }
}

// Resolves to the version that holds all that has been typed.
export const save = () => inTurn(async () => {
  clearTimeout(timer);
  try {
    await push();
    draft.trouble = "";
    return draft.version;
  } catch (error) {
    draft.trouble = error.message;
    if (![400, 413].includes(error.status)) timer = setTimeout(() => save().catch(() => {}), RETRY_MS);
    throw error;
  } finally {
    tell("status");
  }
});

export function settle(keepsMine) {
  for (const [name, text] of keepsMine ? [] : draft.clashes) setText(name, text);
  draft.clashes.clear();
  tell("files", { taken: [] });
  return save();
}

// `from` names a kit or an upload.
export const startFrom = (from, version) => inTurn(async () => {
  await post("start", { version, ...from });
  await pull(true);
  draft.trouble = "";
});

// Adds, renames or deletes files. If the site refuses that, they are put back.
export async function refile(change) {
  await save();
  const [docs, kept] = [new Map(draft.docs), draft.kept];
  for (const [name, text] of Object.entries(change)) {
    if (kept.includes(name)) dropped.add(name), (draft.kept = draft.kept.filter((each) => each !== name));
    setText(name, text);
  }
  try {
    await save();
  } catch (error) {
    Object.assign(draft, { docs, kept, trouble: "" });
    dropped.clear();
    throw error;
  } finally {
    tell("files", { taken: [] });
    tell("status");
  }
}

watch(({ version }) => inTurn(() => version === draft.version || pull()).catch((error) => {
  if (!("status" in error)) throw error;
  if (error.status === 503 && !draft.version) tell("unreadable", error);
}));
addEventListener("beforeunload", (event) => isUnsaved() && (save().catch(() => {}), event.preventDefault()));
document.addEventListener("visibilitychange", () => document.hidden && save().catch(() => {}));
