// Draws the card table. The seat whose view it is sits at the bottom.
"use strict";

// Strings become text nodes, so nothing that a bot wrote is ever read as HTML.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function cardFace(card, className = "") {
  const [rank, symbol, colour, name] = faceOf(card);
  const printedSuit = card === "DS" ? [element("i", "", SUITS.D)] : [];
  const face = element("span", `card ${colour} ${className}`, element("b", "", rank, ...printedSuit), symbol);
  if (name) face.title = name;
  face.dataset.card = card;
  return face;
}

function drawTable(table, game, position, view) {
  const players = game.seats.length;
  const placeOf = (seat) => (seat - (view ?? 0) + players) % players;
  const seats = game.seats.map((_, seat) => {
    const isSeen = view === null || (view === seat && !position.yetToLook.includes(seat));
    const panel = element("div", `seat team${seat % game.teams.length}`,
      nameplate(game, position, seat), handOf(game, position.seats[seat], isSeen));
    panel.classList.toggle("turn", position.next?.seat === seat);
    panel.classList.toggle("side", (2 * placeOf(seat)) % players !== 0);
    panel.style.gridArea = `s${placeOf(seat)}`;
    panel.dataset.seat = seat;
    return panel;
  });
  const trick = position.trick.map((step) => {
    const face = cardFace(step.move, step.seat === position.winner ? "winning" : "");
    face.classList.toggle("mistaken", Boolean(step.mistake));
    face.classList.toggle("arriving", step === position.last);
    face.style.setProperty("--turn", `${placeOf(step.seat) / players}turn`);
    return face;
  });
  document.body.classList.toggle("high-deuces", game.deck.indexOf("2S") > game.deck.indexOf("AS"));
  table.replaceChildren(...seats, element("div", "trick", ...trick));
}

function nameplate(game, position, seat) {
  const { bid, blind, taken } = position.seats[seat];
  const chip = (className, text, title) =>
    Object.assign(element("i", `chip ${className}`, text), { title, role: "img", ariaLabel: title });
  const name = element("span", "who", chip("number", seat, `Seat ${seat}`), element("b", "", named(game.short_seats[seat])));
  name.title = game.seats[seat];
  if (position.hand.dealer === seat) name.append(chip("dealer", "D", "Dealer"));
  if (bid === null) return element("div", "nameplate", name, element("span", "bid waiting", "no bid yet"));
  const tally = element("span", "bid", `${blind ? "blind nil" : bid ? `bid ${bid}` : "nil"} · took ${taken}`);
  tally.classList.toggle("mistaken", position.recent.some((step) => step.seat === seat && "bid" in step && step.mistake));
  tally.classList.toggle("made", bid > 0 && taken >= bid);
  tally.classList.toggle("broken", bid === 0 && taken > 0);
  return element("div", "nameplate", name, tally);
}

// A played card leaves a gap, so that the rest stay where they were.
function handOf(game, { cards, played }, isSeen) {
  const gone = [...played];
  const shown = isSeen && !cards.includes(HIDDEN)
    ? inShownOrder(cards, game.deck).map((card) => {
        if (!gone.includes(card)) return cardFace(card);
        gone.splice(gone.indexOf(card), 1); // two decks have two of each
        const ghost = cardFace(card, "played");
        ghost.ariaHidden = "true";
        return ghost;
      })
    : cards.slice(played.length).map(() => element("span", "card back"));
  while (shown.length < game.cards) shown.push(element("span", "card played"));
  return element("div", "cards", ...shown);
}
