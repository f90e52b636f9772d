// A reviewed game's graph of the chance of winning. Each hand gets an equal share of its width.
"use strict";

// Every judged step, with the place that shows it.
const judgedSteps = (game) => game.hands.flatMap((hand, index) =>
  stepsOf(hand).flatMap((each, step) => ("chance" in each ? [{ ...each, hand: index, step: step + 1 }] : [])));

const shareOf = (game, hand, step) => (hand + step / game.hands[hand].steps.length) / game.hands.length;

function drawChances(graph, game) {
  const svg = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };
  const placed = (made, left, top) => {
    Object.assign(made.style, { left: `${100 * left}%`, top: top === undefined ? "" : `${100 * top}%` });
    return made;
  };
  const judged = judgedSteps(game).map((each) =>
    ({ ...each, team: each.seat % game.teams.length, x: shareOf(game, each.hand, each.step), y: 1 - each.chance }));
  const lines = game.teams.map((_, team) => svg("polyline", {
    class: `team${team}`,
    points: judged.filter((each) => each.team === team).map(({ x, y }) => `${x},${y}`).join(" "),
  }));
  const every = Math.ceil(game.hands.length / 12);
  const hands = game.hands.flatMap((_, index) =>
    (index % every ? [] : [placed(element("s", "", index + 1), index / game.hands.length)]));
  const marks = judged.filter((each) => each.mistake).map((each) => {
    const mark = placed(element("i", "mistake"), each.x, each.y);
    Object.assign(mark.dataset, { hand: each.hand, step: each.step });
    return Object.assign(mark, { title: element("span", "", ...mistakeParts(game, each)).textContent });
  });
  const levels = [0, 0.5, 1].map((top) => placed(element("span", "", `${100 - 100 * top}%`), 0, top));
  graph.replaceChildren(
    ...hands, ...levels, svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, ...lines),
    element("b", "now"), ...marks,
  );
  const costliest = judged.filter((each) => each.mistake).sort((one, other) => other.cost - one.cost).slice(0, 5);
  document.getElementById("costliest").replaceChildren(...costliest.map((each) => {
    const link = Object.assign(element("a", "", `Hand ${each.hand + 1}`), { href: `#hand=${each.hand + 1}&step=${each.step}` });
    Object.assign(link.dataset, { hand: each.hand, step: each.step });
    return element("li", "", link, ", ", ...mistakeParts(game, each));
  }));
  for (const button of document.querySelectorAll("#mistake-on, #mistake-back")) button.disabled = !marks.length;
  document.getElementById("mistakes").replaceChildren(...tallies(game, judged));
}

// Each bot's count of mistakes, so that one who was not reviewed is not taken for faultless.
function tallies(game, judged) {
  return [...new Set(game.seats)].map((name) => {
    const own = judged.filter((each) => game.seats[each.seat] === name);
    const count = own.filter((each) => each.mistake).length;
    const words = own.length ? `${count} mistake${count === 1 ? "" : "s"}` : "not reviewed";
    const team = game.seats.indexOf(name) % game.teams.length;
    return element("span", `team${team}${own.length ? "" : " quiet"}`, element("i", "dot"), named(name), `: ${words}`);
  });
}
