// Tests of your strategy. README.md has the command that runs them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { bidRequest, playRequest } from "./spades.js";
import { bid, play } from "./strategy.js";

test("bids its aces", async () => {
  const request = bidRequest("2C 5C 9C AC 3D 7D AD 4H 6H 8H 2S 3S 4S");
  assert.equal(await bid(request), 2);
});

test("wins as cheaply as it can", async () => {
  const request = playRequest("2H JH KH AS", "9H");
  assert.equal(await play(request), "JH");
});
