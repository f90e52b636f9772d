// Play, and what comes of it: the score, the list of games and the review.

import { draft, isUnsaved, save } from "./draft.js";
import { attempt, button, byId, counted, make, moveText, named, percent, redraw, showView, withSuits } from "./page.js";
import { goToCause, setProblem } from "./problems.js";
import { replay, showGame, showMistake } from "./replay.js";
import { post, state, watch } from "./site.js";

const KINDS = { house: "House bots", sample: "Samples", own: "Your uploads", entrant: "Other entrants" };
const RESULTS = { won: "W", drawn: "D", lost: "L" };
const EVEN = 1 / document.body.dataset.teams;
const isOver = (practice) => ["done", "failed"].includes(practice.state);

// The practice that was begun in this tab. Only that one may turn the page.
let awaited = null;

export const play = attempt(async () => {
  if (byId("play").disabled) return;
  const version = await save();
  if (state.latest && !isOver(state.latest)) await post("stop", { practice: state.latest.id });
  const { latest } = await post("play", { version, against: byId("against").value, games: Number(byId("games").value) });
  awaited = { id: latest.id, version };
});

function drawOpponents({ opponents, latest }) {
  const menu = byId("against"), chosen = menu.value || latest?.against.replace(/^upload /, "upload:");
  if (document.activeElement === menu && menu.value) return;
  redraw(menu, opponents, () => Object.entries(KINDS).map(([kind, label]) => {
    const names = opponents.filter(([, each]) => each === kind).map(([name]) => name);
    return names.length && make("optgroup", { label }, ...names.map((name) => new Option(kind === "own" ? name.replace(":", " ") : name, name)));
  }));
  const offered = [...menu.options].map(({ value }) => value);
  menu.value = [chosen, opponents.find(([, kind]) => kind === "house")?.[0], "greedy"].find((name) => offered.includes(name)) ?? offered[0];
}

function drawProgress({ latest, why_no_practice: why }) {
  const isUnderWay = Boolean(latest) && !isOver(latest);
  byId("play").disabled = Boolean(why);
  byId("stop").hidden = !isUnderWay;
  const words = !isUnderWay ? why
    : latest.place ? `Number ${latest.place} in the queue`
    : latest.played.length ? `Played ${latest.played.length} of ${latest.games}` : "Building and starting";
  redraw(byId("progress"), words, () => [words]);
  byId("progress").classList.toggle("busy", isUnderWay);
}

function drawScore(latest, before) {
  const { wins, draws, played, score, score_low: low, score_high: high } = latest;
  const verdict = low > EVEN ? "it is stronger" : high < EVEN ? "it is weaker" : "too few games to tell";
  redraw(byId("score"), [latest.id, played.length, before], () => [
    make("b", {}, `Won ${wins} of ${played.length}`, draws > 0 && `, drew ${draws}`), " against ", named(latest.against), " ",
    make("small", { title: "The 95% interval. More games narrow it." }, `likely ${percent(low)} to ${percent(high)}: ${verdict}`, before !== null && `. Last time ${percent(before)}`),
  ]);
  for (const [name, value] of Object.entries({ score, low, high, even: EVEN })) byId("range").style.setProperty(`--${name}`, `${100 * value}%`);

  const parts = latest.points?.rows.slice(0, -1) ?? [];
  const [part, , , margin] = parts.toSorted((one, other) => one[3] - other[3])[0] ?? [];
  const habit = latest.findings?.habits[0]?.sentence;
  redraw(byId("why"), [latest.id, latest.faults, latest.note, part, habit], () => [
    latest.faults ? make("span", { className: "bad" }, `It made ${counted(latest.faults, "fault")}. `, button("See why", () => showView("log"), "link"))
      : (margin < 0 || habit) && make("span", {},
        habit ? `${habit} ` : `It gave up most on ${part.toLowerCase()}: ${Math.abs(margin).toFixed(0)} points a hand. `,
        button("See why", () => showView("review"), "link")),
    latest.note && ` ${latest.note}`,
  ]);
}

function drawChips(latest) {
  const played = latest?.played ?? [];
  redraw(byId("chips"), [latest?.id, played.length], () => played.map(({ game, result, scores }) => {
    const chip = button(RESULTS[result], () => (choose(game), byId("log").hidden && showView("replay")), result);
    return Object.assign(chip, { value: game, title: `Game ${game}: ${result}, ${scores.join(" to ")}`, ariaLabel: `Game ${game}: ${result}` });
  }));
  for (const chip of byId("chips").children) chip.ariaPressed = Number(chip.value) === replay.game;
}

function choose(game, options) {
  const { latest } = state;
  showGame(latest, game, options);
  drawChips(latest);
  if (isOver(latest) && latest.points && !latest.findings?.games.includes(game)) post("review", { practice: latest.id, game }).catch(() => {});
}

// A mistake in words, with a link to its moment.
function mistakeParts(mistake) {
  const show = () => (choose(mistake.game), showView("replay"), showMistake(mistake));
  return [
    button(`Game ${mistake.game}, hand ${mistake.hand}`, show, "link"),
    `: it chose ${moveText(mistake.move)}, and ${moveText(mistake.better)} was better. That cost ${percent(mistake.loss)}. ${withSuits(mistake.reason)}`,
  ];
}

const habitsOf = ({ habits, ranking }) => make("section", {}, make("h3", {}, "The habits that cost it most"),
  habits.length > 0 && make("ol", { className: "habits" }, ...habits.map(({ sentence, remedy, examples }) => make("li", {},
    make("p", {}, make("b", {}, sentence)), make("p", {}, remedy), make("p", { className: "quiet" }, ...mistakeParts(examples[0]))))),
  ranking && make("p", { className: "note" }, ranking));

const mistakesOf = ({ mistakes }) => mistakes.length > 0 && make("section", {}, make("h3", {}, "The costliest decisions"),
  make("ol", { id: "decisions" }, ...mistakes.map((mistake) => make("li", {}, ...mistakeParts(mistake)))));

function tableOf({ title, headers, rows, left, notes }) {
  const side = (column) => ({ className: left.includes(column) ? "text" : "" });
  return make("section", {}, title && make("h3", {}, title),
    rows.length > 0 && make("table", {},
      make("thead", {}, make("tr", {}, ...headers.map((header, column) => make("th", { scope: "col", ...side(column) }, header)))),
      make("tbody", {}, ...rows.map((row) => make("tr", {}, ...row.map((text, column) => make("td", side(column), String(text))))))),
    ...notes.map((note) => make("p", { className: "note" }, note)));
}

function drawReview(latest) {
  const { points, findings, awaits_review: isAwaited, review_error: error } = latest ?? {};
  byId("tab-review").classList.toggle("busy", Boolean(isAwaited));
  redraw(byId("review"), [points, findings, isAwaited, error], () => !points
    ? [make("p", { className: "empty quiet" }, "When your bot has played, this shows where its points went, and which decisions cost it most.")]
    : [
      error && make("p", { className: "notice bad" }, `The review has stopped. ${error}`),
      isAwaited && make("p", { className: "notice" }, "A strong bot is judging your bot's decisions, a hand at a time. It waits while others are playing."),
      ...(findings ? [habitsOf(findings), mistakesOf(findings), ...findings.tables.map(tableOf)] : []),
      tableOf(points),
      make("p", { className: "note" }, "Each game that you open is added to the review."),
    ]);
}

// The game that has most to teach.
const firstToSee = ({ played }) => (played.find(({ faults }) => faults) ?? played.find(({ result }) => result === "lost") ?? played[0]).game;

let settledId = null;

function follow(latest) {
  const isOurs = awaited?.id === latest.id, hasJustEnded = isOver(latest) && settledId !== latest.id;
  if (hasJustEnded) settledId = latest.id;
  if (latest.played.length && replay.practice !== latest.id) {
    choose(firstToSee(latest), { plays: isOurs });
    if (isOurs) showView("replay");
  } else if (latest.played.length && hasJustEnded) {
    choose(replay.isTouched ? replay.game : firstToSee(latest), { plays: isOurs });
  } else if (!latest.played.length) {
    showGame(latest, null);
  }
  const isNew = isOurs && Boolean(latest.error) && !awaited.hasComplained;
  setProblem("play", latest.played.length ? "Its first fault" : "It could not play", latest.error, isNew);
  if (!isNew) return;
  awaited.hasComplained = true;
  if (draft.version === awaited.version && !isUnsaved()) goToCause(latest.error); // or they are typing
}

function draw() {
  const { latest, before } = state;
  drawOpponents(state);
  drawProgress(state);
  if (latest) follow(latest);
  byId("result").hidden = !latest?.played.length;
  if (latest?.played.length) drawScore(latest, before);
  drawChips(latest);
  drawReview(latest);
}

watch(draw);
byId("match").onsubmit = (event) => (event.preventDefault(), play());
byId("stop").onclick = attempt(() => post("stop", { practice: state.latest.id }));
