// The replay's controls. The address keeps the place, so a link can name a moment of a game:
// #hand=3&step=12&seat=2, or #hand=3&trick=5, or #fault.
"use strict";

{
  const PLAY_MS = 800;
  // Browsers refuse an address that changes too often, as it would under a held key.
  const ADDRESS_MS = 150;

  const byId = (id) => document.getElementById(id);
  const game = JSON.parse(byId("game").textContent);
  const lastHand = game.hands.length - 1;
  const stepsIn = (index) => game.hands[index].steps.length;
  const clamp = (value, most) => Math.max(0, Math.min(most, Math.trunc(value) || 0));
  const graph = byId("chances"), notes = document.querySelector(".commentary");
  const mistakes = judgedSteps(game).filter((each) => each.mistake);
  let hand = 0, step = 0, view = null, player = null, addresser = null;

  const go = (toHand, toStep) => {
    hand = clamp(toHand, lastHand);
    step = clamp(toStep, stepsIn(hand));
    const position = positionAt(game, hand, step);
    drawTable(byId("table"), game, position, view);
    drawCommentary(game, position, view);
    drawSheet(byId("sheet"), game, position);
    if (graph) graph.querySelector(".now").style.left = `${100 * shareOf(game, hand, step)}%`;
    Object.assign(byId("scrub"), { max: stepsIn(hand), value: step });
    byId("view").value = view ?? "";
    // The workbench shows a replay in a frame, and follows it.
    frameElement?.dispatchEvent(new CustomEvent("moment", { detail: { game, hand, step } }));

    const seat = view === null ? "" : `&seat=${view}`;
    for (const link of document.querySelectorAll(".other-way")) link.hash = `hand=${hand + 1}${seat}`;
    clearTimeout(addresser);
    const address = `#hand=${hand + 1}&step=${step}${seat}`;
    // A replay inside a page of feedback has no address of its own.
    if (window === top) addresser = setTimeout(() => history.replaceState(null, "", address), ADDRESS_MS);
  };

  const isAtEnd = () => hand === lastHand && step === stepsIn(hand);
  const onTo = (target) => (step < stepsIn(hand) || hand === lastHand ? go(hand, target ?? step) : go(hand + 1, 0));
  const backTo = (target) => (step > 0 || hand === 0 ? go(hand, target) : go(hand - 1, Infinity));

  const setPlaying = (isPlaying) => {
    clearInterval(player);
    player = isPlaying ? setInterval(() => (isAtEnd() ? setPlaying(false) : onTo(step + 1)), PLAY_MS) : null;
    byId("play").textContent = isPlaying ? "Pause" : "Play";
  };

  const setView = (seat) => {
    view = Number.isInteger(seat) && seat in game.seats ? seat : null;
    go(hand, step);
  };

  // It brings the card and its explanation into view together.
  const showMistake = (mistake) => {
    if (view !== null) view = mistake.seat;
    go(mistake.hand, mistake.step);
    notes.scrollTop = 0;
    for (const each of [byId("table"), notes]) each.scrollIntoView({ block: "nearest" });
  };

  // Past the last, it goes round to the first.
  const toMistake = (way) => {
    const inOrder = way > 0 ? mistakes : mistakes.toReversed();
    const next = inOrder.find((each) => way * (each.hand - hand || each.step - step) > 0) ?? inOrder[0];
    if (next) showMistake(next);
  };

  const STEPS = {
    "mistake-on": () => toMistake(1),
    "mistake-back": () => toMistake(-1),
    "card-on": () => onTo(step + 1),
    "card-back": () => backTo(step - 1),
    "trick-on": () => onTo(stopsOf(game, hand).find((stop) => stop > step)),
    "trick-back": () => backTo(stopBefore(game, hand, step)),
    "hand-on": () => go(hand + 1, hand === lastHand ? Infinity : 0),
    "hand-back": () => go(step > 0 ? hand : hand - 1, 0),
    start: () => go(0, 0),
    end: () => go(lastHand, Infinity),
  };
  const OTHER_ACTIONS = {
    play: () => setPlaying(!player),
    view: () => setView((view ?? -1) + 1),
    other: () => document.querySelector(".other-way")?.click(),
    notes: () => (document.activeElement === notes ? notes.blur() : notes.focus()),
  };
  const KEYS = {
    ArrowRight: "card-on", ArrowLeft: "card-back", ArrowDown: "trick-on", ArrowUp: "trick-back",
    PageDown: "hand-on", PageUp: "hand-back", Home: "start", End: "end", p: "play", v: "view", o: "other",
    m: "mistake-on", n: "notes",
  };

  const act = (action) => {
    if (action in STEPS) setPlaying(false);
    (STEPS[action] ?? OTHER_ACTIONS[action])();
  };

  // By the time of the event, `addresser` may have put the old moment back in `location`.
  const followAddress = (event) => {
    const given = new URLSearchParams(new URL(event?.newURL ?? location).hash.slice(1));
    const handIndex = clamp(given.get("hand") - 1, lastHand);
    view = null;
    if (given.has("move")) {
      // It counts the whole game's moves, from 0.
      let [index, move] = [0, Number(given.get("move")) || 0];
      while (index < lastHand && move >= stepsIn(index)) move -= stepsIn(index++);
      return go(index, move + 1);
    }
    if (given.has("fault")) {
      const { by: seat, hand: number } = Object.fromEntries(given);
      const isIt = ([sitter, , more]) => more?.fault && (!seat || sitter === Number(seat));
      const faulty = number ? handIndex : game.hands.findIndex((each) => each.steps.some(isIt));
      return go(faulty, (game.hands[faulty]?.steps.findIndex(isIt) ?? -1) + 1);
    }
    const firstCard = stepsOf(game.hands[handIndex]).findIndex((each) => !each.heading);
    hand = handIndex;
    step = given.has("trick") ? firstCard + given.get("trick") * game.seats.length : given.get("step");
    setView(parseInt(given.get("seat"), 10));
  };

  for (const button of document.querySelectorAll(".controls button")) {
    button.addEventListener("click", () => act(button.id));
  }
  byId("scrub").addEventListener("input", (event) => go(hand, event.target.value));
  byId("view").addEventListener("change", (event) => setView(parseInt(event.target.value, 10)));
  byId("sheet").addEventListener("click", (event) => {
    const row = event.target.closest("[data-hand]");
    if (!row) return;
    go(row.dataset.hand, 0);
    document.activeElement.blur(); // so that the keys go on stepping
  });
  addEventListener("keydown", (event) => {
    const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    const scrolls = event.target.closest("select, summary, .viewer aside") && /Up|Down|Home|End/.test(event.key);
    if (!action || scrolls || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(action === "mistake-on" && event.shiftKey ? "mistake-back" : action);
  });
  graph?.parentElement.addEventListener("click", (event) => {
    const { hand, step } = event.target.dataset;
    if (!step || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    showMistake(mistakes.find((each) => each.hand === Number(hand) && each.step === Number(step)));
  });
  graph?.addEventListener("click", ({ target, clientX }) => {
    if (target.dataset.step) return;
    const { left, width } = graph.getBoundingClientRect();
    const place = Math.max(0, ((clientX - left) / width) * game.hands.length);
    go(place, place > lastHand + 1 ? Infinity : (place % 1) * stepsIn(clamp(place, lastHand)));
  });
  if (graph) drawChances(graph, game);
  addEventListener("hashchange", followAddress);
  followAddress();
}
