// A practice game's replay, in a frame. Its log is shown, and a decision can be asked again.

import { draft, isUnsaved, save } from "./draft.js";
import { attempt, byId, make, moveText, redraw, withSuits } from "./page.js";
import { goToCause, linked, setProblem } from "./problems.js";
import { post, state, watch } from "./site.js";

const frame = document.querySelector("#replay iframe");
export const replay = { practice: null, game: null, isTouched: false };

// `moment` is where the replay stands, and `decision` the bot's own that is nearest to it.
let seats = [], moment = null, decision = null, judged = "", whenLoaded = null, asked = null;

const inFrame = (id) => frame.contentDocument?.getElementById(id);
// The last page goes on playing until the next has come.
const isInFrame = () => frame.contentDocument?.URL.includes(`/${replay.practice}-${replay.game}.html?judged=${judged}#`);
const isRolling = () => inFrame("play")?.textContent === "Pause";

// How far the review of this game has got. The replay shows what there was when it was loaded.
function judgedSoFar() {
  const { games = [], mistakes = [] } = state.latest.findings ?? {};
  return games.includes(replay.game) ? "all" : mistakes.filter(({ game }) => game === replay.game).map(({ hand }) => hand).join("-");
}

// Without the query, an address that differs only in its moment would not be loaded again.
function load(hash, plays) {
  [judged, moment] = [judgedSoFar(), null];
  whenLoaded = () => plays && !matchMedia("(prefers-reduced-motion)").matches && inFrame("play")?.click();
  frame.contentWindow.location.replace(new URL(`workbench/${replay.practice}-${replay.game}.html?judged=${judged}#${hash || "hand=1"}`, location));
}

export function showGame(practice, game, { plays = false } = {}) {
  if (replay.practice === practice.id && replay.game === game) return;
  Object.assign(replay, { practice: game && practice.id, game, isTouched: false });
  moment = decision = null;
  frame.hidden = !game;
  frame.previousElementSibling.hidden = Boolean(game);
  byId("asking").hidden = true;
  byId("logs").replaceChildren();
  if (!game) return;
  const played = practice.played.find((each) => each.game === game);
  seats = played.seats;
  load(played.faults ? "fault" : "", plays && !played.faults);
}

export function showMistake({ number }) {
  const go = () => {
    if (isRolling()) inFrame("play").click();
    frame.contentWindow.location.replace(Object.assign(new URL(frame.contentWindow.location), { hash: `move=${number}` }));
    frame.focus();
  };
  if (judged !== judgedSoFar()) load("");
  moment ? go() : (whenLoaded = go);
}

function nearestDecision({ game, hand, step }) {
  const steps = game.hands[hand].steps, isOwn = ([seat]) => seats.includes(seat);
  const last = steps.slice(0, step).findLastIndex(isOwn), index = last < 0 ? steps.findIndex(isOwn) : last;
  if (index < 0) return null;
  const before = game.hands.slice(0, hand).reduce((sum, each) => sum + each.steps.length, 0);
  const [seat, move, more] = steps[index];
  const deed = more?.fault ? "made a fault" : more?.deed ?? `plays ${move}`;
  return { number: before + index, move: more?.fault ? null : move, words: `Your bot (seat ${seat}) ${withSuits(deed)}.` };
}

function drawAsking() {
  byId("asking").hidden = !decision;
  if (!decision) return;
  const { question, why_no_practice: why } = state;
  const isThis = question?.practice === replay.practice && question.game === replay.game && question.move === decision.number;
  const { answer, error } = (isThis && question) || {};
  byId("ask").disabled = Boolean(why);
  redraw(byId("answer"), [decision, isThis && question], () => [
    `${decision.words} `,
    answer && make("b", {}, `Your draft ${answer.move === decision.move ? "still" : "now"} chooses ${moveText(answer.move)}. `),
    answer?.note && make("q", {}, answer.note),
    answer?.values && make("small", {}, ` ${withSuits(answer.values)}`),
    answer?.log && linked(answer.log),
    error && make("b", { className: "bad" }, "Your draft gave no move."),
    isThis && !answer && !error && make("span", { className: "busy" }, "Asking"),
  ]);
}

frame.addEventListener("moment", ({ detail }) => {
  if (!isInFrame()) return;
  moment = detail;
  decision = nearestDecision(moment);
  drawAsking();
});

frame.addEventListener("load", () => {
  const page = frame.contentDocument;
  if (!isInFrame()) return;
  for (const kind of ["pointerdown", "keydown"]) page.addEventListener(kind, () => (replay.isTouched = true));
  const logs = [...page.querySelectorAll("details")].map((each) =>
    make("section", {}, make("h3", {}, `Game ${replay.game}. ${each.firstElementChild.textContent}`), linked(each.querySelector("pre").textContent)));
  const none = make("p", { className: "empty quiet" }, `Your bot printed nothing in game ${replay.game}. What it prints shows here.`);
  byId("logs").replaceChildren(...(logs.length ? logs : [none]));
  whenLoaded?.();
  whenLoaded = null;
});

byId("ask").onclick = attempt(async () => {
  if (isRolling()) inFrame("play").click();
  replay.isTouched = true;
  const order = { practice: replay.practice, game: replay.game, move: decision.number, version: await save() };
  await post("ask", order);
  asked = order;
});

watch(({ latest, question }) => {
  drawAsking();
  const error = question?.practice === latest?.id && question?.error, isNew = Boolean(error && asked);
  setProblem("ask", "When it was asked again", error, isNew);
  if (isNew && draft.version === asked.version && !isUnsaved()) goToCause(error);
  if (error || question?.answer) asked = null;
  if (moment && latest?.id === replay.practice && judged !== "all" && judgedSoFar() === "all") {
    const view = inFrame("view")?.value;
    load(`hand=${moment.hand + 1}&step=${moment.step}${view ? `&seat=${view}` : ""}`, isRolling());
  }
});

new MutationObserver(() => frame.contentDocument?.documentElement?.style.setProperty("color-scheme", document.documentElement.style.colorScheme))
  .observe(document.documentElement, { attributeFilter: ["style"] });
