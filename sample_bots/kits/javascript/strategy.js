// Your bot. spades.js lists what a request holds. console.log goes to your bot's log.
// Any of the four decisions may be async.

import { ACE, KING, NIL, nearestBid, rank, suit, wouldWin } from "./spades.js";

/** @typedef {import("./spades.js").Request} Request */

/** Any spade is worth more than any other card. @param {string} card */
function worth(card) {
  return rank(card) + (suit(card) === "S" ? 13 : 0);
}

/** How many tricks will you take? 0 is nil. @param {Request} request */
export function bid(request) {
  const aces = request.hand.filter((card) => rank(card) === ACE).length;
  request.note = `aces: ${aces}`;
  return nearestBid(request, Math.max(1, aces));
}

/** Which card of request.legal will you play, or pass? @param {Request} request */
export function play(request) {
  const cheapestFirst = [...request.legal].sort((a, b) => worth(a) - worth(b));
  if (request.passing && request.bids[request.seat] === NIL) cheapestFirst.reverse();
  return cheapestFirst.find((card) => wouldWin(request.trick, card)) ?? cheapestFirst[0];
}

/**
 * Bid nil without seeing your hand? Asked only where the rules allow it.
 * @param {Request} request
 */
export function blind(request) {
  return false;
}

/**
 * Keep request.card, or take the next one unseen? Asked only in the two-player game.
 * @param {Request} request
 */
export function draw(request) {
  return worth(request.card) >= KING;
}
