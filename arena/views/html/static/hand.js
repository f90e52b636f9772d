// Draws what a person plays with: their cards, the choices of their turn, and the scores.
"use strict";

const SUIT_NAMES = { S: "spades", H: "hearts", C: "clubs", D: "diamonds" };
const RANK_NAMES = { A: "ace", K: "king", Q: "queen", J: "jack" };
const WORDS = { look: "Look at my cards", blind_nil: "Bid blind nil", keep: "Keep it", discard: "Discard it", 0: "Nil" };

function spoken(card) {
  const [rank, , suit, name] = faceOf(card);
  return name ?? `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;
}

function button(className, onClick, ...children) {
  const made = Object.assign(element("button", className, ...children), { type: "button" });
  made.addEventListener("click", onClick);
  return made;
}

function moveButton(turn, move, send, ...children) {
  const made = button(turn.hint?.[0] === move ? "hinted" : "", () => send(move), ...children);
  made.dataset.move = move;
  return made;
}

const wantsCard = (turn) => turn?.type === "play" || turn?.type === "pass";

const isLeading = (position) => position.winner !== null || !position.trick.length;

function whyNot(card, turn, position) {
  if (!turn) return "It is not your turn yet.";
  if (turn.type === "bid") return "Choose your bid first.";
  if (turn.type !== "play") return `You can't ${wantsCard(turn) ? "pass that card" : "play a card yet"}.`;
  const reason = isLeading(position) ? "no spade has been played yet" : `you must follow ${SUIT_NAMES[position.trick[0].move[1]]}`;
  return `You can't ${isLeading(position) ? "lead" : "play"} ${spell(card)}: ${reason}.`;
}

// `turn` is null while it is not theirs.
function drawHand(place, game, position, turn, send, say) {
  const { cards, played } = position.seats[0];
  const held = [...cards];
  for (const card of played) held.splice(held.indexOf(card), 1);
  const shown = held.includes(HIDDEN) ? held.map(() => element("span", "card back")) : inShownOrder(held, game.deck).map((card) => {
    const isLegal = wantsCard(turn) && turn.legal.includes(card);
    const face = [Object.assign(cardFace(card), { ariaHidden: "true" }), element("span", "unseen", spoken(card))];
    const made = isLegal ? moveButton(turn, card, send, ...face) : element("button", "", ...face);
    made.classList.toggle("received", turn?.type === "pass" && turn.received.includes(card));
    // A disabled button hears no tap, so its slot does.
    const slot = element("span", "slot", Object.assign(made, { disabled: !isLegal }));
    if (!isLegal) slot.addEventListener("click", () => say(whyNot(card, turn, position)));
    return slot;
  });
  place.style.setProperty("--cards", game.cards);
  place.style.setProperty("--row", Math.ceil(game.cards / 2));
  place.classList.toggle("choosing", wantsCard(turn));
  place.replaceChildren(...shown);
}

function promptFor(turn, position) {
  if (turn.hint) return withSuits(turn.hint[1]);
  return {
    blind: "You have not seen your cards. Will you bid nil without looking?",
    draw: "Keep this card, or discard it and take the next unseen?",
    bid: turn.legal.length > position.seats[0].cards.length
      ? "Your bid: how many tricks will you take?"
      : `Your bid: the house rules allow only ${turn.legal.length === 1 ? "this one" : "these"}.`,
    pass: `Pass a card to your partner: ${turn.passed?.length + 1} of ${turn.count}.`,
    play: isLeading(position) ? "Your lead." : "Your turn.",
  }[turn.type];
}

function choicesFor(turn, send) {
  if (wantsCard(turn)) return [];
  const offered = turn.card ? [Object.assign(cardFace(turn.card), { role: "img", ariaLabel: spoken(turn.card) })] : [];
  return [...offered, ...turn.legal.map((move) => moveButton(turn, move, send, WORDS[move] ?? move))];
}

function drawScores(place, game, { hand, isOver, bags }) {
  place.replaceChildren(...game.short_teams.map((name, team) => element("span", `team${team}`,
    element("i", "dot"), named(name), " ", element("b", "", hand.scores[team] + (isOver ? hand.points[team] : 0)),
    game.bag_limit ? element("small", "", ` (${bags[team]} of ${game.bag_limit} bags)`) : "")));
}

// What a person at a real table could turn over and look at.
function drawReminders(place, game, position, turn) {
  const row = (title, cards) => (cards?.length ? [element("p", "", element("small", "", title), element("span", "cards", ...cards))] : []);
  const played = stepsOf(position.hand).filter((step) => !step.heading && step.move);
  const players = game.seats.length;
  const last = position.tricks ? played.slice((position.tricks - 1) * players, position.tricks * players) : [];
  const winner = position.hand.winners[position.tricks - 1];
  place.replaceChildren(
    ...row("The last trick", last.map((step) => cardFace(step.move, step.seat === winner ? "winning" : ""))),
    ...["discards", "passed", "received"].flatMap((key) =>
      row({ discards: "You discarded", passed: "You passed", received: "You were passed" }[key], turn?.[key]?.map((card) => cardFace(card)))),
    ...(position.ending?.faults ?? []).map((fault) => element("p", "fault quoted", ...faultParts("", fault))),
  );
}
