// Reads a person's taps and keys, so that the only move that is made is one that they chose.
"use strict";

// A move puts the next choice where the last one was, so a double tap would make two.
const isDoubled = (() => {
  const WITHIN_MS = 500, WITHIN_PX = 30;
  let last = null;
  return ({ timeStamp, key, clientX = 0, clientY = 0 }) => {
    const isSame = last && key === last.key && Math.hypot(clientX - last.clientX, clientY - last.clientY) < WITHIN_PX;
    if (isSame && timeStamp - last.timeStamp < WITHIN_MS) return true;
    last = { timeStamp, key, clientX, clientY };
    return false;
  };
})();

// Returns the buttons that a key may mean, and what to say if there are none. `before` is what was
// typed last in this turn, since a 1 may be the start of a 10. A key that means no move gives null.
function meaningOf(key, before, turn, buttons) {
  if (turn?.type === "bid" && /^[\dn]$/i.test(key)) {
    const typed = /n/i.test(key) ? "0" : before === "1" ? before + key : key;
    const meant = buttons.filter((each) => each.dataset.move === typed);
    return { typed, meant, refusal: `You can't bid ${Number(typed) || "nil"}.` };
  }
  if (!wantsCard(turn) || !/^[\dtjqkabl]$/i.test(key)) return null;
  const rank = { 0: "10", 1: "10", t: "10", b: "BJ", l: "LJ" }[key.toLowerCase()] ?? key.toUpperCase();
  const meant = buttons.filter((each) => faceOf(each.dataset.move)[0] === rank);
  const stays = before === "1" && key === "0";
  return { typed: key, meant, stays, refusal: `You have no ${RANK_NAMES[rank] ?? rank} that you may ${turn.type}.` };
}
