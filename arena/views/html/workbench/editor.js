// The editor, its row of files, and the reference beside it.

import { draft, isUnsaved, save, settle } from "./draft.js";
import { attempt, button, byId, make, named, prose, redraw, showView } from "./page.js";

const MODES = {
  py: "python", js: "javascript", mjs: "javascript", cjs: "javascript", ts: "text/typescript", json: "application/json",
  java: "text/x-java", c: "text/x-csrc", h: "text/x-c++src", cc: "text/x-c++src", cpp: "text/x-c++src", hpp: "text/x-c++src",
  cs: "text/x-csharp", kt: "text/x-kotlin", rs: "rust", go: "go", toml: "toml", xml: "xml", csproj: "xml", sh: "shell",
};
const REMARK_MS = 12000;
const modeOf = (name) => MODES[name.split(".").pop().toLowerCase()] ?? null;
const stemOf = (name) => name.split("/").pop().split(".")[0].toLowerCase();
const isCode = (name) => modeOf(name) && !/\.(toml|json|xml|csproj)$/.test(name);

let current = null, marks = [], remarker = null;

function indent(editor) {
  if (editor.somethingSelected()) return editor.execCommand("indentMore");
  editor.execCommand(editor.getOption("indentWithTabs") ? "insertTab" : "insertSoftTab");
}

// In an indent of spaces, Backspace goes back a whole level.
function unindent(editor) {
  const { line, ch } = editor.getCursor(), unit = editor.getOption("indentUnit");
  if (editor.somethingSelected() || editor.isReadOnly() || !/^ +$/.test(editor.getLine(line).slice(0, ch))) return CodeMirror.Pass;
  editor.replaceRange("", { line, ch: ch - (ch % unit || unit) }, { line, ch }, "+delete");
}

const TABS = { Tab: indent, "Shift-Tab": "indentLess" };
const forBoth = (keys) => Object.fromEntries(Object.entries(keys).flatMap(([key, action]) => [[`Ctrl-${key}`, action], [`Cmd-${key}`, action]]));
const FIND = forBoth({ F: "findPersistent" });

const editor = CodeMirror(byId("editor"), {
  lineNumbers: true, lineWrapping: true, matchBrackets: true, autoCloseBrackets: true, styleActiveLine: true, theme: "arena", screenReaderLabel: "Code",
  extraKeys: { ...FIND, ...forBoth({ "/": (each) => each.toggleComment({ indent: true }) }), Backspace: unindent, "Ctrl-Space": (each) => each.showHint({ hint: CodeMirror.hint.anyword }) },
});
const source = CodeMirror(byId("source"), { readOnly: true, theme: "arena", lineWrapping: true, screenReaderLabel: "Reference", extraKeys: { ...FIND, Tab: false, "Shift-Tab": false } });

// After Escape, Tab moves on to the next control, as it does elsewhere. Any other key undoes that.
const LEAVING = { Tab: false, "Shift-Tab": false };
function letTabLeave(mayLeave) {
  for (const keys of [TABS, LEAVING]) editor.removeKeyMap(keys);
  editor.addKeyMap(mayLeave ? LEAVING : TABS);
}
editor.on("keydown", (_, { key }) => ["Tab", "Shift"].includes(key) || letTabLeave(key === "Escape"));
editor.on("mousedown", () => letTabLeave(false));
// A line that wraps goes on under its own indent.
for (const each of [editor, source]) {
  each.on("renderLine", (_, { text }, element) => {
    const indent = CodeMirror.countColumn(text, null, each.getOption("tabSize")) + 4;
    if (!text.includes("\t")) Object.assign(element.style, { textIndent: `-${indent}ch`, paddingLeft: `calc(0.6rem + ${indent}ch)` });
  });
}
editor.on("change", () => clearMarks());
letTabLeave(false);

export const textNames = () => [...new Set([...draft.docs.keys(), ...Object.keys(draft.added)])];
const isLocked = (name) => Object.hasOwn(draft.added, name);
const textOf = (name) => (isLocked(name) ? draft.added[name] : draft.docs.get(name).getValue());

// The file to write in comes first, then the rest of the code.
function inOrder() {
  const rank = (name) => [isLocked(name), stemOf(name) !== "strategy" || /test/i.test(name), !isCode(name), !["bot", "main"].includes(stemOf(name))].map(Number).join("");
  return textNames().sort((one, other) => rank(one).localeCompare(rank(other)) || one.localeCompare(other));
}

export function open(name) {
  const doc = isLocked(name) || !name ? CodeMirror.Doc(name ? textOf(name) : "") : draft.docs.get(name);
  if (editor.getDoc() !== doc) clearMarks(), editor.swapDoc(doc);
  const text = doc.getValue(), hasTabs = /^\t/m.test(text);
  const unit = !hasTabs && /^ {2}[^ *]/m.test(text) ? 2 : 4;
  const options = { mode: modeOf(name ?? ""), readOnly: isLocked(name) || !name, indentWithTabs: hasTabs, indentUnit: unit, tabSize: unit };
  for (const [option, value] of Object.entries(options)) editor.setOption(option, value);
  current = name;
  drawFiles();
  drawStatus();
}

function drawFiles() {
  redraw(byId("files"), inOrder(), () => inOrder().map((name) => Object.assign(button(named(name), () => (open(name), editor.focus())), { value: name })));
  for (const tab of byId("files").children) {
    tab.ariaPressed = tab.value === current;
    if (tab.value === current) byId("files").scrollLeft = Math.max(0, tab.offsetLeft + tab.offsetWidth - byId("files").clientWidth);
  }
}

function drawStatus() {
  const words = draft.trouble && isUnsaved() ? `Not saved. ${draft.trouble}` : isUnsaved() ? "Saving…" : isLocked(current) ? "This is the course's file, so it can't be changed" : "Saved";
  redraw(byId("saved"), words, () => prose(words));
  byId("saved").className = words.startsWith("Not") ? "bad" : "";
  byId("clash").hidden = !draft.clashes.size;
  const names = [...draft.clashes.keys()].join(", ");
  redraw(byId("clash").firstChild, [names, draft.savedBy], () =>
    [make("b", {}, named(names), " has been changed elsewhere too,"), " by ", named(draft.savedBy), ". Your changes are not saved until you choose."]);
}

function clearMarks() {
  for (const clear of marks.splice(0)) clear();
}

// `line` counts from 1.
export function showLine(name, line, message) {
  open(name);
  clearMarks();
  const place = { line: Math.min(line, editor.lineCount()) - 1, ch: 0 }, doc = editor.getDoc();
  const handle = doc.addLineClass(place.line, "background", "at-fault");
  const widget = message && doc.addLineWidget(handle, make("p", { className: "complaint" }, message), { noHScroll: true });
  marks.push(() => (doc.removeLineClass(handle, "background", "at-fault"), widget && widget.clear()));
  editor.setCursor({ ...place, ch: Math.max(0, editor.getLine(place.line).search(/\S/)) });
  editor.scrollIntoView(place, editor.getScrollInfo().clientHeight / 3);
  editor.focus();
}

function drawTopics(isAfresh) {
  const topic = byId("topic"), before = topic.value;
  const helper = textNames().sort().findLast((name) => stemOf(name) === "spades");
  const pages = [
    helper && [`file:${helper}`, `What your bot can use (${helper})`], draft.readme && ["readme", "About this kit"], ["rules", "This contest's rules"],
    ...inOrder().filter((name) => name !== helper).map((name) => [`file:${name}`, name]),
    ...[...draft.clashes].map(([name]) => [`theirs:${name}`, `Their ${name}`]),
  ].filter(Boolean);
  redraw(topic, pages, () => pages.map(([value, label]) => new Option(label, value)));
  topic.value = !isAfresh && pages.some(([value]) => value === before) ? before : pages[0][0];
  byId("readme").innerHTML = draft.readme; // the site has made this from Markdown, and HTML in that stays text
  for (const link of byId("readme").querySelectorAll("a")) link.target = "_blank";
  showTopic();
}

function showTopic() {
  const [, kind, name] = byId("topic").value.match(/^(\w*):?(.*)/s);
  for (const id of ["readme", "rules"]) byId(id).hidden = id !== kind;
  byId("source").hidden = !name;
  source.refresh();
  const text = name && (kind === "theirs" ? draft.clashes.get(name) ?? "(They have deleted it.)" : textOf(name));
  if (!name || byId("reference").hidden || text === source.getValue()) return;
  source.swapDoc(CodeMirror.Doc(text, modeOf(name)));
  // A kit's most useful part is what a request holds.
  const line = text.split("\n").findIndex((each) => /\b(class|struct|interface|type|record) Request\b/.test(each));
  if (line > 0) source.scrollIntoView({ line: source.lastLine(), ch: 0 }), source.scrollIntoView({ line: line - 1, ch: 0 });
}

draft.addEventListener("status", drawStatus);
draft.addEventListener("files", ({ detail: { isAfresh, taken } }) => {
  byId("bench").hidden = !draft.version;
  byId("welcome").hidden = Boolean(draft.version);
  const isFirst = isAfresh || current === null;
  open(!isFirst && textNames().includes(current) ? current : inOrder()[0]);
  editor.refresh();
  drawTopics(isFirst);
  if (isFirst) editor.focus();
  if (!taken.length) return;
  byId("remark").replaceChildren(named(draft.savedBy), " has changed ", named(taken.join(", ")), " in another window. You now see that version, and Undo brings yours back.");
  byId("remark").hidden = false;
  clearTimeout(remarker);
  remarker = setTimeout(() => (byId("remark").hidden = true), REMARK_MS);
});

byId("topic").onchange = showTopic;
byId("reference").addEventListener("shown", showTopic);
byId("take-theirs").onclick = attempt(() => settle(false));
byId("keep-mine").onclick = attempt(() => settle(true));
byId("see-theirs").onclick = () => {
  const [name] = draft.clashes.keys();
  if (draft.docs.has(name)) open(name);
  byId("topic").value = `theirs:${name}`;
  showView("reference");
};
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  attempt(save)();
});
new ResizeObserver(() => editor.refresh()).observe(byId("editor"));
