// Your bot. spades.ts lists what a request holds. console.log goes to your bot's log.
// Any of the four decisions may be async.

import type { BidRequest, BlindRequest, Card, DrawRequest, PlayRequest } from "./spades.js";
import { ACE, KING, NIL, nearestBid, rank, suit, wouldWin } from "./spades.js";

/** Any spade is worth more than any other card. */
function worth(card: Card): number {
  return rank(card) + (suit(card) === "S" ? 13 : 0);
}

/** How many tricks will you take? 0 is nil. */
export function bid(request: BidRequest): number {
  const aces = request.hand.filter((card) => rank(card) === ACE).length;
  request.note = `aces: ${aces}`;
  return nearestBid(request, Math.max(1, aces));
}

/** Which card of request.legal will you play, or pass? */
export function play(request: PlayRequest): Card {
  const cheapestFirst = [...request.legal].sort((a, b) => worth(a) - worth(b));
  if (request.passing && request.bids[request.seat] === NIL) cheapestFirst.reverse();
  return cheapestFirst.find((card) => wouldWin(request.trick, card)) ?? cheapestFirst[0];
}

/** Bid nil without seeing your hand? Asked only where the rules allow it. */
export function blind(request: BlindRequest): boolean {
  return false;
}

/** Keep request.card, or take the next one unseen? Asked only in the two-player game. */
export function draw(request: DrawRequest): boolean {
  return worth(request.card) >= KING;
}
