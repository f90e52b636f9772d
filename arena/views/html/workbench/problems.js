// Build errors, tracebacks and logs, with a link wherever they name a line of the draft.

import { draft } from "./draft.js";
import { showLine, textNames } from "./editor.js";
import { button, byId, make, redraw, showView } from "./page.js";

// As in `File "a.py", line 3`, `a.c:3:9`, `A.cs(3,9)` and `A.cs:line 3`.
const PLACE = /(?:File "([^"\n]{1,300})", line |(?<![\w.+@/-])([\w.+@/-]{1,300}\.\w+)(?::line |:|\())(\d+)/g;
const COMPLAINT = /^.*(?:\w(?:Error|Exception)\b|\berror\b|\bpanic(?:ked)?\b|^\s*warning:).*$/gm;

// A sandboxed bot lies in /bot. Java names a file without its folder, and a build may run in one.
function fileOf(path) {
  const own = path.replace(/^\/*bot\/(?=.)/, (top) => (top[0] === "/" ? "" : top)).replace(/^(\.\/)+/, "");
  const fits = own[0] === "/" ? [] : textNames().filter((name) => name === own || name.endsWith(`/${own}`) || own.endsWith(`/${name}`));
  return fits.includes(own) ? own : fits.length === 1 ? fits[0] : null;
}

const placesIn = (text) => [...text.matchAll(PLACE)]
  .map((match) => ({ name: fileOf(match[1] ?? match[2]), line: Number(match[3]), from: match.index, words: match[0], isPython: Boolean(match[1]) }))
  .filter(({ name, line }) => name && line);

// What went wrong at a place: a compiler says so after it, and a traceback at one end.
function complaintAt(text, { from, words, isPython }) {
  const rest = text.slice(from + words.length).split("\n")[0].replace(/^[\d,:) ]+/, "");
  if (!isPython && /^(?!at |in |[{~\[])\S.* /.test(rest)) return rest;
  const all = [...text.matchAll(COMPLAINT)].filter(([line]) => !/Likely fix|its build,/.test(line));
  const near = isPython ? all.filter(({ index }) => index > from).find(([line]) => /^\s*[\w.]+(:|$)/.test(line)) : all.findLast(({ index }) => index < from) ?? all[0];
  return near?.[0].trim();
}

const goTo = (text, place) => showLine(place.name, place.line, complaintAt(text, place));

export function linked(text) {
  const parts = [];
  let done = 0;
  for (const place of placesIn(text)) {
    parts.push(text.slice(done, place.from), button(place.words, () => goTo(text, place), "link"));
    done = place.from + place.words.length;
  }
  return make("pre", {}, ...parts, text.slice(done));
}

// It is the innermost call in a file that they have changed, or an error before a warning.
export function goToCause(text) {
  const places = placesIn(text);
  if (places[0]?.isPython) places.reverse();
  const serious = places.filter((place) => !/^(warning|note)/.test(complaintAt(text, place) ?? ""));
  const cause = serious.find(({ name }) => draft.edited.has(name)) ?? serious[0];
  if (cause) goTo(text, cause);
}

const problems = new Map();

// Each `source` has at most one problem on show. With `isNew`, the page turns to it.
export function setProblem(source, title, text, isNew = false) {
  text ? problems.set(source, [title, text]) : problems.delete(source);
  redraw(byId("problems"), [[...problems], textNames()], () =>
    [...problems.values()].reverse().map(([title, text]) => make("div", { className: "notice bad" }, make("b", {}, title), linked(text))));
  byId("tab-log").classList.toggle("flagged", problems.size > 0);
  if (text && isNew) showView("log");
}
