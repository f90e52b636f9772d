// Talks to the referee, so that strategy.js only has to play Spades. No need to edit this.
"use strict";

const readline = require("readline");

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
 */

const [NIL, JACK, QUEEN, KING, ACE] = [0, 11, 12, 13, 14];

/** From 2 to 14: rank("TH") is 10. @param {string} card */
const rank = (card) => "23456789TJQKA".indexOf(card[0]) + 2;

/** One of C, D, H and S: suit("TH") is "H". @param {string} card */
const suit = (card) => card[1];

/** Whether `card` takes the trick from `best`. Of two identical cards, the later wins. */
const beats = (card, best) =>
  suit(card) === suit(best) ? rank(card) >= rank(best) : suit(card) === "S";

/** The card that is winning so far, or null. @param {Trick} trick */
const best = (trick) =>
  trick.cards.reduce((top, card) => (top === null || beats(card, top) ? card : top), null);

/** Whether `card` beats all that have been played so far. @param {Trick} trick */
const wouldWin = (trick, card) => trick.cards.length === 0 || beats(card, best(trick));

/** Who is winning the trick on the table, or null if you are to lead. @param {Request} request */
function winningSeat({ trick, rules }) {
  if (trick.cards.length === 0) return null;
  return (trick.leader + trick.cards.lastIndexOf(best(trick))) % rules.players;
}

/** @returns {Request} */
function toRequest(message, rules) {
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
    ...message,
    rules,
    team: message.seat % teams,
    partner: partner === message.seat ? null : partner,
    note: "",
  };
}

// Replies get standard output to themselves, and console.log goes to the log.
const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/** Answers requests until the input ends. */
function run({ bid, play, blind, draw }) {
  const decisions = new Map([
    ["bid", bid],
    ["play", play],
    ["blind", (request) => (blind(request) ? "blind_nil" : "look")],
    ["draw", (request) => (draw(request) ? "keep" : "discard")],
  ]);
  let rules;
  const input = readline.createInterface({ input: process.stdin });
  input.on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "game_start") rules = message.rules;
    if (!message.legal) return;
    const reply = { id: message.id, move: message.legal[0] };
    if (decisions.has(message.type)) {
      const request = toRequest(message, rules);
      // A reply without `move` would pass for chatter, and look like a timeout.
      reply.move = decisions.get(message.type)(request) ?? null;
      if (request.note) reply.note = [...String(request.note)].slice(0, 200).join("");
    }
    send(JSON.stringify(reply) + "\n");
  });
  // Exit even if the strategy left a timer running, once the last reply is out.
  input.on("close", () => send("", () => process.exit()));
}

module.exports = {
  NIL, JACK, QUEEN, KING, ACE,
  rank, suit, beats, best, wouldWin, winningSeat, run,
};
