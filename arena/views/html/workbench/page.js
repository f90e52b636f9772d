// Small helpers for the workbench's page.

export const byId = (id) => document.getElementById(id);

// Children that are text stay text.
export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

export const button = (label, onclick, className = "") => make("button", { type: "button", onclick, className }, label);
export const named = (name) => make("bdi", {}, name);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const timeOf = (moment) => new Date(moment).toLocaleString([], { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

const SUITS = { S: "♠\ufe0e", H: "♥\ufe0e", C: "♣\ufe0e", D: "♦\ufe0e" };
export const withSuits = (text) => String(text).replace(/\b([2-9TJQKA])([CDHS])\b/g, (_, rank, suit) => rank.replace("T", "10") + SUITS[suit]);

export const moveText = (move) => withSuits(move === 0 ? "nil" : move).replace("_", " ");

// The site's messages quote code in backticks.
export const prose = (text) => text.split(/`([^`\n]+)`/).map((part, place) => (place % 2 ? make("code", {}, part) : part));

// The page asks the site every second or so. This redraws a part only if its facts have changed,
// which keeps the reader's focus, selection and place.
const drawnFrom = new WeakMap();
export function redraw(part, facts, draw) {
  const key = JSON.stringify(facts);
  if (drawnFrom.get(part) === key) return;
  drawnFrom.set(part, key);
  part.replaceChildren(...draw().filter(Boolean));
}

export function warn(...message) {
  byId("alert").hidden = !message.length;
  byId("alert").firstChild.replaceChildren(...message);
}

// For what a button does: a refusal is shown, and a second press meanwhile does nothing.
export function attempt(action) {
  let isBusy = false;
  return async (...given) => {
    if (isBusy) return;
    isBusy = true;
    try {
      warn();
      await action(...given);
    } catch (error) {
      if (!("status" in error)) throw error;
      warn(...prose(error.message));
    } finally {
      isBusy = false;
    }
  };
}

export function showView(view) {
  for (const tab of byId("views").children) {
    const panel = byId(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== view;
    tab.ariaSelected = !panel.hidden;
  }
  byId(view).dispatchEvent(new Event("shown"));
}
