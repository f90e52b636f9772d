// How a hand stands after some of its steps, and how to say what just happened.
"use strict";

const RANKS = "23456789TJQKA";
// In the order shown, with the colours alternating. U+FE0E keeps a phone from drawing emoji.
const SUITS = { S: "♠\ufe0e", H: "♥\ufe0e", C: "♣\ufe0e", D: "♦\ufe0e" };

const rankOf = (card) => card[0].replace("T", "10");
const spell = (card) => rankOf(card) + SUITS[card[1]];

function inShownOrder(cards) {
  const place = (card) => 13 * Object.keys(SUITS).indexOf(card[1]) - RANKS.indexOf(card[0]);
  return [...cards].sort((one, other) => place(one) - place(other));
}

function positionAt(game, handIndex, stepCount) {
  const hand = game.hands[handIndex];
  const steps = hand.steps.map(([seat, type, move, note, fault]) => ({ seat, type, move, note, fault }));
  const seats = game.seats.map((_, seat) => ({
    cards: hand.stock ? [] : hand.deal[seat], played: [], bid: null, blind: false, taken: 0,
  }));
  const position = { hand, number: handIndex + 1, seats, trick: [], tricks: 0, winner: null, drawn: 0 };

  for (const step of steps.slice(0, stepCount)) {
    if (step.move !== null) MOVES[step.type](position, seats[step.seat], step);
  }
  const isOver = stepCount === steps.length && hand.points.length > 0;
  const last = steps[stepCount - 1];
  return Object.assign(position, {
    last,
    isOver,
    next: steps[stepCount],
    toChooseBlind: steps.slice(stepCount).filter((step) => step.type === "blind").map((step) => step.seat),
    // The notes of this trick or round of bids stay up, so that they can be read together.
    recent: last ? steps.slice(stopBefore(game, handIndex, stepCount), stepCount) : [],
    bags: isOver ? hand.bags_after : hand.bags,
  });
}

const MOVES = {
  draw(position, seat, step) {
    const [top, under] = position.hand.stock.slice(2 * position.drawn++);
    Object.assign(step, { top, kept: step.move === "keep" ? top : under });
    seat.cards.push(step.kept);
  },
  blind(position, seat, step) {
    if (step.move === "blind_nil") Object.assign(seat, { bid: 0, blind: true });
  },
  bid(position, seat, step) {
    seat.bid = step.move;
  },
  play(position, seat, step) {
    if (position.winner !== null) Object.assign(position, { trick: [], winner: null });
    seat.played.push(step.move);
    position.trick.push(step);
    if (position.trick.length === position.seats.length) {
      position.winner = position.hand.winners[position.tricks++];
      position.seats[position.winner].taken++;
    }
  },
};

// Where stepping by trick stops: at the deal, and after the bids and each trick. With two
// players, it also stops after any blind choices and after the draw, which follows them.
function stopsOf(game, handIndex) {
  const types = game.hands[handIndex].steps.map(([, type]) => (type === "blind" ? "bid" : type));
  const stops = [];
  let cards = 0;
  types.forEach((type, index) => {
    if (type === "play" ? cards++ % game.seats.length === 0 : type !== types[index - 1]) stops.push(index);
  });
  return [...stops, types.length];
}

const stopBefore = (game, handIndex, step) => stopsOf(game, handIndex).findLast((stop) => stop < step);

function momentOf(position) {
  const { last, tricks, winner } = position;
  if (!last) return "The deal";
  if (last.type === "blind" && position.hand.stock) return "Before the draw";
  if (last.type !== "play") return last.type === "draw" ? "The draw" : "The bids";
  return `Trick ${winner === null || last.move === null ? tricks + 1 : tricks}`;
}

// `view` is the seat whose cards are shown, or null for all.
function captionOf(game, position, view) {
  const { last, hand, winner } = position;
  const who = (seat) => `${game.seats[seat]} (seat ${seat})`;
  if (!last) return `${who(hand.dealer)} deals.`;
  if (last.move === null) return `${who(last.seat)} forfeits the game.`;
  const actor = last.fault ? `For ${who(last.seat)}, the referee` : who(last.seat);
  const sentences = [`${actor} ${deedOf(position, view === null || view === last.seat)}.`];
  if (winner !== null) sentences.push(`${who(winner)} takes the trick.`);
  return sentences.join(" ");
}

function deedOf({ hand, last, trick }, isSeen) {
  switch (last.type) {
    case "draw":
      if (!isSeen) return "draws";
      return last.move === "keep" ? `keeps ${spell(last.top)}` : `discards ${spell(last.top)} and takes ${spell(last.kept)}`;
    case "blind":
      if (last.move !== "look") return "bids blind nil";
      return hand.stock ? "does not bid blind" : "looks at the hand";
    case "bid":
      return `bids ${last.move || "nil"}`;
    default:
      return `${trick.length === 1 ? "leads" : "plays"} ${spell(last.move)}`;
  }
}
