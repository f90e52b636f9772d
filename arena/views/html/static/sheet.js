// Draws what stands beside the table: the commentary, and the score sheet.
"use strict";

function drawCommentary(game, position, view) {
  const moment = `Hand ${position.number} of ${game.hands.length} · ${momentOf(position)}`;
  document.getElementById("moment").textContent = moment;
  document.getElementById("caption").replaceChildren(...captionOf(game, position, view));
  const remarks = position.recent.toReversed().flatMap((step) => {
    const { seat, note, values, judged, mistake, fault } = step;
    const author = element("small", "", element("i", "dot"), named(game.seats[seat]), `, seat ${seat}`);
    // A note may name its writer's cards, so one seat's view has only its own.
    const isSeen = view === null || view === seat;
    const said = [
      note && named(note),
      values && element("small", "", `Its values: ${withSuits(values)}`),
      judged && step === position.last && element("small", "", withSuits(judged)),
    ].filter(Boolean);
    return [
      ...(mistake && isSeen ? [element("p", "fault mistake", ...mistakeParts(game, step))] : []),
      ...(fault ? [element("p", "fault quoted", ...faultParts(game.seats[seat], fault))] : []),
      ...(isSeen && said.length ? [element("blockquote", `team${seat % game.teams.length}`, author, ...said)] : []),
    ];
  });
  const summary = position.isOver ? [element("p", "summary", ...handSummary(game, position))] : [];
  document.getElementById("notes").replaceChildren(...remarks, ...summary);
}

const signed = (points) => `${points < 0 ? "" : "+"}${points}`;

function handSummary(game, { hand, seats }) {
  const teams = game.teams.length;
  const lines = game.short_teams.map((name, team) => {
    const own = seats.filter((_, seat) => seat % teams === team);
    const points = hand.points[team];
    return element("span", "line", named(name),
      ` bid ${own.map((seat) => (seat.blind ? "blind nil" : seat.bid || "nil")).join(" + ")}, took ${own.map((seat) => seat.taken).join(" + ")}: `,
      element("b", points < 0 ? "bad" : "", signed(points)), " ", element("small", "line", hand.reasons[team]));
  });
  return [...lines, element("span", "line quiet", game.goal)];
}

const mistakeParts = (game, { seat, mistake }) => [...whoSits(game, seat), `: ${withSuits(mistake)}`];

// Its sentence starts with the bot's name, and any lines after that are from its log.
function faultParts(name, text) {
  const [sentence, ...log] = text.split("\n    ");
  const words = sentence.startsWith(name) ? [named(name), sentence.slice(name.length)] : [sentence];
  return log.length ? [...words, element("samp", "", log.join("\n"))] : words;
}

// The hand in play shows the score before it, until its last card.
function drawSheet(sheet, game, position) {
  const names = game.short_teams.map((name, team) => Object.assign(
    element("th", `team${team}`, element("span", "", element("i", "dot"), named(name)), element("small", "", `bags: ${position.bags[team]}`)),
    { title: game.teams[team] }));
  const rows = game.hands.map((hand, index) => {
    const isCurrent = index + 1 === position.number;
    const isScored = index + 1 < position.number || (isCurrent && position.isOver);
    const cells = hand.scores.map((score, team) => {
      if (!isScored) return element("td", "", isCurrent ? score : "");
      const points = hand.points[team];
      const change = element("small", points < 0 ? "bad" : "", signed(points));
      return element("td", "", change, " ", score + points);
    });
    const row = element("tr", isCurrent ? "current" : "", element("th", "text", index + 1), ...cells);
    row.dataset.hand = index;
    return row;
  });
  sheet.replaceChildren(
    element("thead", "", element("tr", "", element("th", "text", "Hand"), ...names)),
    element("tbody", "", ...rows),
  );
  const frame = sheet.parentElement;
  frame.scrollTop = rows[position.number - 1].offsetTop - frame.clientHeight / 2;
}
