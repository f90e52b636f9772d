// Talks to the referee, so that strategy.ts only has to play Spades. No need to edit this.

import { createInterface } from "node:readline";

import { type Rules, type Strategy, learnRanks, toRequest } from "./spades.js";

// Replies get standard output to themselves, and console.log goes to the log.
const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

// A plain import would run the strategy, and whatever it prints, ahead of the lines above.
const strategy: Strategy = await import("./strategy.js");

// The message's type settles which kind of request it is, and the compiler can't see that.
const decisions = new Map<string, (request: any) => unknown>([
  ["bid", (request) => strategy.bid(request)],
  ["play", (request) => strategy.play(request)],
  ["pass", (request) => strategy.play(request)],
  ["blind", async (request) => ((await strategy.blind(request)) ? "blind_nil" : "look")],
  ["draw", async (request) => ((await strategy.draw(request)) ? "keep" : "discard")],
]);

let rules!: Rules; // game_start comes before any decision
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "game_start") {
    rules = message.rules;
    learnRanks(message.deck);
  }
  if (!message.legal) continue;
  const reply: Record<string, unknown> = { id: message.id, move: message.legal[0] };
  const decide = decisions.get(message.type);
  if (decide) {
    const request = toRequest(message, rules);
    // A reply without `move` would pass for chatter, and look like a timeout.
    reply.move = (await decide(request)) ?? null;
    if (request.note) reply.note = [...String(request.note)].slice(0, 200).join("");
    if (Object.keys(request.values).length) reply.values = request.values;
  }
  send(JSON.stringify(reply) + "\n");
}

// Exit even if the strategy left a timer running, once the last reply is out.
send("", () => process.exit());
