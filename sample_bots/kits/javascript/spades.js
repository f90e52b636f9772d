// What strategy.js is given, and a few helpers. No need to edit this.

/**
 * The rules in force. null means that an option is off.
 * @typedef {object} Rules
 * @property {number} players
 * @property {?number} target
 * @property {number} max_hands
 * @property {?number} time_limit_s
 * @property {?number} mercy
 * @property {number} nil
 * @property {?number} double_nil
 * @property {"count"|"bags"} failed_nil_tricks
 * @property {?number} bag_limit
 * @property {number} bag_penalty
 * @property {?number} blind_nil
 * @property {number} blind_nil_behind
 * @property {boolean} jokers
 * @property {?("spades"|"both")} deuces
 * @property {"free"|"mirror"|"whiz"|"suicide"} bidding
 * @property {?number} min_team_bid
 * @property {boolean} ten_for_200
 * @property {?number} nil_pass
 * @property {?number} blind_nil_pass
 * @property {boolean} break_spades
 */

/**
 * @typedef {object} Trick
 * @property {number} leader
 * @property {string[]} cards in order of play, the leader's first
 * @property {number} [winner] once the trick is complete
 */

/**
 * All that your seat may know. What doesn't apply to a decision is empty.
 * @typedef {object} Request
 * @property {Rules} rules
 * @property {any[]} legal the moves to choose from
 * @property {number} seat
 * @property {number} team
 * @property {?number} partner your partner's seat, or null where each plays alone
 * @property {number} dealer
 * @property {number} hand_number
 * @property {number[]} scores by team
 * @property {number[]} bags by team
 * @property {number} seed take your dice from this, and your games repeat exactly
 * @property {number} time_ms
 * @property {number} bank_ms
 * @property {string[]} hand by suit, then by rising rank
 * @property {Array<?number>} bids by seat; null is not yet made
 * @property {number[]} blind the seats that bid blind nil
 * @property {number[]} taken tricks, by seat
 * @property {Trick[]} tricks this hand's finished tricks
 * @property {Trick} trick the one on the table
 * @property {boolean} spades_broken
 * @property {string} card two players: the card on offer in the draw
 * @property {string[]} discards two players: your own
 * @property {string} note set this, and it shows beside your move in replays
 * @property {Object<string, number>} values so do your moves' chances of winning
 * @property {boolean} passing whether this card goes to your partner, and not to a trick
 * @property {string[]} passed to your partner, after a nil
 * @property {string[]} received from your partner
 */

export const [NIL, JACK, QUEEN, KING, ACE] = [0, 11, 12, 13, 14];

let aboveAce = [];

/** House rules put other spades above the ace. @param {string[]} deck */
export function learnRanks(deck = []) {
  aboveAce = deck.slice(deck.indexOf("AS") + 1);
}

/** From 2 to 14: rank("TH") is 10. Jokers and high deuces go on from 15. @param {string} card */
export const rank = (card) =>
  aboveAce.includes(card) ? ACE + 1 + aboveAce.indexOf(card) : "23456789TJQKA".indexOf(card[0]) + 2;

/** House rules allow only some bids. This is nil only if you ask for that, or must. */
export function nearestBid(request, tricks) {
  const bids = request.legal.filter((bid) => bid > 0 || tricks === 0);
  return bids.sort((a, b) => Math.abs(a - tricks) - Math.abs(b - tricks))[0] ?? NIL;
}

/** One of C, D, H and S: suit("TH") is "H". @param {string} card */
export const suit = (card) => card[1];

/** Whether `card` takes the trick from `best`. Of two identical cards, the later wins. */
export const beats = (card, best) =>
  suit(card) === suit(best) ? rank(card) >= rank(best) : suit(card) === "S";

/** The card that is winning so far, or null. @param {Trick} trick */
export const best = (trick) =>
  trick.cards.reduce((top, card) => (top === null || beats(card, top) ? card : top), null);

/** Whether `card` beats all that have been played so far. @param {Trick} trick */
export const wouldWin = (trick, card) => trick.cards.length === 0 || beats(card, best(trick));

/** Who is winning the trick on the table, or null if you are to lead. @param {Request} request */
export function winningSeat({ trick, rules }) {
  if (trick.cards.length === 0) return null;
  return (trick.leader + trick.cards.lastIndexOf(best(trick))) % rules.players;
}

/** Fills in what the referee's message leaves out. @returns {Request} */
export function toRequest(message, rules) {
  const teams = message.scores.length;
  const partner = (message.seat + teams) % rules.players;
  return {
    hand: [],
    bids: [],
    blind: [],
    taken: [],
    tricks: [],
    trick: { leader: 0, cards: [] },
    spades_broken: false,
    card: "",
    discards: [],
    passing: message.type === "pass",
    passed: [],
    received: [],
    ...message,
    rules,
    team: message.seat % teams,
    partner: partner === message.seat ? null : partner,
    note: "",
    values: {},
  };
}

const spelt = (text) => text.split(" ").filter(Boolean);
const sorted = (cards) => cards.sort((a, b) => suit(a).localeCompare(suit(b)) || rank(a) - rank(b));

function example(fields) {
  const rules = {
    players: 4, target: 500, max_hands: 100, time_limit_s: null, mercy: null,
    nil: 100, double_nil: 400, failed_nil_tricks: "count",
    bag_limit: null, bag_penalty: 100, blind_nil: null, blind_nil_behind: 100,
    jokers: false, deuces: null, bidding: "free", min_team_bid: null, ten_for_200: false,
    nil_pass: null, blind_nil_pass: null, break_spades: true,
  };
  const table = { seat: 0, dealer: 3, hand_number: 1, scores: [0, 0], bags: [0, 0] };
  return toRequest({ ...table, seed: 0, time_ms: 1000, bank_ms: 5000, ...fields }, rules);
}

/** For tests: the first bid of a four-player game. `hand` is like "4C AC 9H". */
export function bidRequest(hand) {
  const held = sorted(spelt(hand));
  const legal = [...Array(held.length + 1).keys()];
  return example({ hand: held, legal, bids: [null, null, null, null] });
}

/** For tests: your turn after the cards in `trick`, which seat 0 led. Everyone bid 3. */
export function playRequest(hand, trick = "") {
  const held = sorted(spelt(hand));
  const cards = spelt(trick);
  const suits = cards.length ? suit(cards[0]) : "CDH";
  const fitting = held.filter((card) => suits.includes(suit(card)));
  return example({
    seat: cards.length,
    hand: held,
    legal: fitting.length ? fitting : [...held],
    bids: [3, 3, 3, 3],
    taken: [0, 0, 0, 0],
    trick: { leader: 0, cards },
  });
}
