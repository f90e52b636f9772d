// A person's table. The server says how the game stands, and the page catches up a step at a time,
// so that each card is seen. It keeps nothing of its own, so a reload goes on where it was.
"use strict";

{
  const STEP_MS = 550, DRAW_MS = 200, TRICK_MS = 1500, RETRY_MS = 2000;

  const byId = (id) => document.getElementById(id);
  const isVisitor = !byId("take_back");
  let table = null, hand = 0, step = 0, timer = null, drawn = "", drawnTurn = null, notice = "";
  // The turn that has been answered, whether a hint or a second thought is awaited, and the last key.
  let answered = null, asking = "", typed = "";

  const stepsIn = (index) => table.game.hands[index].steps.length;
  const isCaughtUp = () => hand === table.game.hands.length - 1 && step === stepsIn(hand);
  const turnNow = () => {
    const turn = table?.stage === "playing" && table.game && isCaughtUp() && table.game.turn;
    return turn && turn.number !== answered ? turn : null;
  };

  const order = async (what, move = null) => {
    const turn = turnNow()?.number ?? 0;
    if (what !== "hint") answered = turn;
    asking = what === "hint" || what === "review" ? what : "";
    notice = typed = "";
    draw();
    try {
      const response = await fetch("api/table", { method: "POST", body: JSON.stringify({ do: what, turn, move }) });
      if (response.ok) return;
      notice = (await response.json()).error;
    } catch {
      notice = "That did not reach the table. Try again.";
    }
    answered = null;
    asking = "";
    draw();
  };
  const send = (move) => order("move", move);

  const say = (words) => ((notice = words), draw());

  const link = (look, text, href) => Object.assign(element("a", `button ${look}`, text), { href });
  const again = (look) => isVisitor
    ? link(look, "Choose new opponents", `play.html?${new URLSearchParams({ against: table.game?.seats[1] ?? "" })}`)
    : button(look, () => order("again"), "Play again");

  // The words and the buttons above the person's cards.
  const dialogue = (position, turn) => {
    const { game, stage } = table;
    if (stage === "closed") return [[table.problem], [again("primary")]];
    if (!position) return [["The bots are taking their seats…"], []];
    if (position.ending) {
      const result = element("b", "line", ...resultOf(game, position.ending));
      const words = [result, ...(position.isOver ? handSummary(game, position) : []), table.problem];
      if (stage === "playing") return [words, []];
      if (stage === "reviewing") return [[result, "search is going over your moves. That may take a minute…"], []];
      const hasHand = game.hands[0].points.length > 0;
      const review = hasHand && !table.is_reviewed ? [button("", () => order("review"), "Review my play")] : [];
      // Another game clears this one away, so it is not what a habitual Enter chooses.
      const replay = link("primary", table.is_reviewed ? "See the review" : "Replay it", "play/replay.html");
      return [words, [replay, ...review, again("")]];
    }
    if (position.isOver) return [handSummary(game, position), [button("primary", nextHand, "Next hand")]];
    if (turn && asking === "resign") {
      const goOn = () => ((asking = ""), draw());
      return [["Give this game up?"], [button("", goOn, "Play on"), button("", () => order("resign"), "Yes, give up")]];
    }
    if (turn) return [[asking === "hint" && !turn.hint ? "search is thinking…" : promptFor(turn, position)], choicesFor(turn, send)];
    return [captionOf(game, position, 0), []];
  };

  const draw = () => {
    const { game } = table, turn = turnNow();
    const position = game && positionAt(game, hand, step);
    const moment = JSON.stringify([game?.starts, hand, step]);
    if (position) {
      position.next ??= game.turn && isCaughtUp() ? { seat: 0 } : undefined;
      if (moment !== drawn) drawTable(byId("table"), game, position, 0);
      byId("table").querySelector('[data-seat="0"]').classList.toggle("turn", Boolean(turn));
      byId("moment").textContent = `Hand ${position.number} · ${momentOf(position)}`;
      if (moment !== drawn) byId("caption").replaceChildren(...captionOf(game, position, 0));
      drawScores(byId("scores"), game, position);
      drawSheet(byId("sheet"), { ...game, hands: game.hands.slice(0, hand + 1) }, position);
      drawReminders(byId("notes"), game, position, turn);
    }
    drawn = moment;

    const focused = options().indexOf(document.activeElement), wasMove = "move" in document.activeElement.dataset;
    const [words, choices] = dialogue(position, turn);
    byId("prompt").replaceChildren(...(notice ? [element("span", "bad", notice)] : words));
    byId("choices").replaceChildren(...choices);
    if (position) drawHand(byId("hand"), game, position, asking === "resign" ? null : turn, send, asking === "resign" ? () => {} : say);
    byId("hand").hidden = !position || position.isOver || Boolean(position.ending);
    byId("hint").disabled = byId("resign").disabled = !turn;
    if (!isVisitor) byId("take_back").disabled = !turn?.may_take_back;
    // Only within a turn: the next one starts with nothing chosen.
    if (turn && wasMove && turn.number === drawnTurn && asking !== "resign") options()[focused]?.focus();
    else if (document.activeElement === document.body) byId("choices").querySelector(".primary")?.focus({ preventScroll: true });
    drawnTurn = turn?.number;
  };

  const options = () => [...document.querySelectorAll("#choices :is(button, a), #hand button:enabled")];

  // The person's own move shows at once. They may also lead before a finished trick has gone.
  const pace = () => {
    const next = table.game && stepsOf(table.game.hands[hand])[step];
    if (!next || timer) return;
    const { winner } = positionAt(table.game, hand, step);
    const wait = next.seat === 0 ? 0 : winner !== null ? TRICK_MS : next.gains?.length ? DRAW_MS : STEP_MS;
    timer = setTimeout(() => {
      timer = null;
      notice = "";
      step++;
      draw();
      pace();
    }, wait);
  };

  function nextHand() {
    [hand, step] = [hand + 1, 0];
    draw();
    pace();
  }

  const take = (news) => {
    const before = table?.game;
    table = news;
    const { game } = news;
    // After a reload or a take-back it goes straight to the present. A new game starts at its deal.
    if (!game || `${game.starts}` !== `${before?.starts}` || hand < game.hands.length - 2) {
      clearTimeout(timer);
      timer = answered = null;
      hand = game ? game.hands.length - 1 : 0;
      step = game ? stepsIn(hand) : 0;
    }
    const showsReview = asking === "review" && news.is_reviewed;
    if (showsReview) asking = "";
    notice = "";
    draw();
    pace();
    if (showsReview) location.assign("play/replay.html");
  };

  const latest = async () => {
    const response = await fetch(`api/table?after=${table?.version ?? ""}`, { cache: "no-store" });
    if (response.status === 404 && isVisitor) location.reload();
    return response.ok ? response.json() : null;
  };

  const listen = async () => {
    const news = await latest().catch(() => null);
    document.body.classList.toggle("offline", !news);
    setTimeout(listen, news ? 0 : RETRY_MS);
    if (news && news.version !== table?.version) take(news);
  };

  byId("hint").addEventListener("click", () => order("hint"));
  byId("take_back")?.addEventListener("click", () => order("take_back"));
  byId("resign").addEventListener("click", () => ((asking = "resign"), draw()));
  byId("dock").addEventListener("click", (event) => {
    // One that a key has made has no `detail`.
    if (!event.detail || !isDoubled(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });

  // The same key again goes on to the next card of that rank.
  const choose = ({ meant, stays, refusal }) => {
    const next = meant[(meant.indexOf(document.activeElement) + (stays ? 0 : 1)) % meant.length];
    if (next) next.focus();
    else document.activeElement.blur();
    if (notice || !next) say(next ? "" : refusal);
  };

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift" || !table) return;
    const all = options(), at = all.indexOf(document.activeElement);
    const way = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const meaning = asking === "resign" ? null : meaningOf(event.key, typed, turnNow(), all);
    typed = meaning?.typed ?? "";
    // A held key must not play card after card.
    if ((isDoubled(event) || event.repeat) && event.key === "Enter") return event.preventDefault();
    if (way) all.at(at < 0 ? Math.min(way, 0) : (at + way) % all.length)?.focus();
    else if (meaning) choose(meaning);
    else if (event.key === "Enter" && all.length === 1 && document.activeElement === document.body) all[0].click();
    else if (/^[hu]$/i.test(event.key)) byId(/h/i.test(event.key) ? "hint" : "take_back")?.click();
    else return;
    event.preventDefault();
  });
  listen();
}
