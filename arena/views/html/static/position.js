// How a hand stands after some of its steps, and how to say what just happened.
"use strict";

// In the order shown, with the colours alternating. U+FE0E keeps a phone from drawing emoji.
const SUITS = { S: "♠\ufe0e", H: "♥\ufe0e", C: "♣\ufe0e", D: "♦\ufe0e" };

// The spades of house rules: what each shows, the class that colours it, and its name.
const HOUSE_CARDS = {
  BS: ["BJ", "★", "joker big", "the big joker"],
  LS: ["LJ", "☆", "joker", "the little joker"],
  DS: ["2", SUITS.S, "S", "the 2 of diamonds, a spade"],
};

// In a game that is still being played, a card that this seat may not see.
const HIDDEN = "??";

const faceOf = (card) => HOUSE_CARDS[card] ?? [card[0].replace("T", "10"), SUITS[card[1]], card[1]];
const spell = (card) => (card === "DS" ? `2${SUITS.D}(${SUITS.S})` : faceOf(card)[3] ?? faceOf(card)[0] + faceOf(card)[1]);

const withSuits = (text) => text.replace(/\b[0-9A-Z][CDHS]\b/g, spell);

function inShownOrder(cards, deck) {
  const place = (card) => 100 * Object.keys(SUITS).indexOf(card[1]) - deck.indexOf(card);
  return [...cards].sort((one, other) => place(one) - place(other));
}

// A step with no heading is a card.
const stepsOf = (hand) => hand.steps.map(([seat, move, more]) => ({ seat, move, ...more }));

function positionAt(game, handIndex, stepCount) {
  const hand = game.hands[handIndex];
  const steps = stepsOf(hand);
  const seats = hand.deal.map((cards) => ({ cards, played: [], bid: null, blind: false, taken: 0 }));
  const position = { hand, number: handIndex + 1, seats, trick: [], tricks: 0, winner: null };

  for (const step of steps.slice(0, stepCount)) {
    if (position.winner !== null) Object.assign(position, { trick: [], winner: null });
    if (step.move !== null) (step.heading ? prepare : playCard)(position, seats[step.seat], step);
  }
  const isOver = stepCount === steps.length && hand.points.length > 0;
  const last = steps[stepCount - 1];
  return Object.assign(position, {
    last,
    isOver,
    ending: stepCount === steps.length && handIndex === game.hands.length - 1 ? game.ending : null,
    next: steps[stepCount],
    yetToLook: steps.slice(stepCount).filter((step) => step.unlooked).map((step) => step.seat),
    // The notes of this trick or round of bids stay up, so that they can be read together.
    recent: last ? steps.slice(stopBefore(game, handIndex, stepCount), stepCount) : [],
    bags: isOver ? hand.bags_after : hand.bags,
  });
}

function prepare(position, seat, { gains = [], bid = seat.bid, blind = false, gives }) {
  Object.assign(seat, { cards: [...seat.cards, ...gains], bid, blind });
  if (!gives) return;
  seat.cards.splice(seat.cards.indexOf(gives.card), 1);
  position.seats[gives.to].cards = [...position.seats[gives.to].cards, gives.card];
}

function playCard(position, seat, step) {
  seat.played.push(step.move);
  position.trick.push(step);
  if (position.trick.length === position.seats.length) {
    position.winner = position.hand.winners[position.tricks++];
    position.seats[position.winner].taken++;
  }
}

// Where stepping by trick stops: at each new heading, such as the bids', and at each trick.
function stopsOf(game, handIndex) {
  const headings = stepsOf(game.hands[handIndex]).map((step) => step.heading);
  const stops = [];
  let cards = 0;
  headings.forEach((heading, index) => {
    if (heading ? heading !== headings[index - 1] : cards++ % game.seats.length === 0) stops.push(index);
  });
  return [...stops, headings.length];
}

const stopBefore = (game, handIndex, step) => stopsOf(game, handIndex).findLast((stop) => stop < step);

function momentOf({ last, tricks, winner }) {
  if (!last) return "The deal";
  return last.heading ?? `Trick ${winner === null ? tricks + 1 : tricks}`;
}

// Unisolated, a right-to-left name takes the number beside it along, and -10 reads 10-.
const named = (name) => Object.assign(document.createElement("bdi"), { textContent: name });

const isPerson = (game, seat) => game.has_person && seat === 0;
const whoSits = (game, seat) => (isPerson(game, seat) ? ["You"] : [named(game.seats[seat]), ` (seat ${seat})`]);

const afterYou = (verb) => ({ does: "do", passes: "pass" })[verb] ?? verb.replace(/s$/, "");

// As text and nodes. `view` is the seat whose cards are shown, or null for all.
function captionOf(game, position, view) {
  const { last, hand, winner, trick, ending } = position;
  const who = (seat) => whoSits(game, seat);
  const does = (seat, words) => (isPerson(game, seat) ? words.replace(/(?<=^ |and )\w+/g, afterYou) : words);
  const result = ending ? [" ", element("b", "", ...resultOf(game, ending))] : [];
  if (!last) return [...who(hand.dealer), does(hand.dealer, " deals."), ...result];
  if (last.move === null) return [...who(last.seat), does(last.seat, " forfeits the game."), ...result];
  const actor = last.fault ? ["For ", ...who(last.seat), ", the referee"] : who(last.seat);
  const told = view === null || view === last.seat || view === last.gives?.to ? last.deed : last.unseen ?? last.deed;
  const deed = told ?? `${trick.length === 1 ? "leads" : "plays"} ${last.move}`;
  const taker = winner === null ? [] : [" ", ...who(winner), does(winner, " takes the trick.")];
  return [...actor, last.fault ? ` ${withSuits(deed)}.` : does(last.seat, ` ${withSuits(deed)}.`), ...taker, ...result];
}

function resultOf(game, { winners, by_forfeit }) {
  const names = winners.flatMap((team, turn) => [turn ? " and " : "", named(game.teams[team])]);
  return [winners.length > 1 ? "First place is shared by " : "Won by ", ...names, by_forfeit ? ", by forfeit." : "."];
}
