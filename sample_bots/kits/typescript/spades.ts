// What strategy.ts is given, and a few helpers. No need to edit this.

export type Suit = "C" | "D" | "H" | "S";

/** Rank then suit: "TH" is the ten of hearts. */
export type Card =
  | `${2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | "T" | "J" | "Q" | "K" | "A"}${Suit}`
  | `${"B" | "L" | "D"}S`; // the jokers, and a 2D that is a spade

/** The rules in force. null means that an option is off. */
export interface Rules {
  players: number;
  target: number | null;
  max_hands: number;
  time_limit_s: number | null;
  mercy: number | null;
  nil: number;
  double_nil: number | null;
  failed_nil_tricks: "count" | "bags";
  bag_limit: number | null;
  bag_penalty: number;
  blind_nil: number | null;
  blind_nil_behind: number;
  jokers: boolean;
  deuces: "spades" | "both" | null;
  bidding: "free" | "mirror" | "whiz" | "suicide";
  min_team_bid: number | null;
  ten_for_200: boolean;
  nil_pass: number | null;
  blind_nil_pass: number | null;
  break_spades: boolean;
}

export interface Trick {
  leader: number;
  cards: Card[]; // in order of play, the leader's first
  winner?: number; // once the trick is complete
}

/** All that your seat may know. What doesn't apply to a decision is empty. */
export interface Request<Move = unknown> {
  rules: Rules;
  legal: Move[]; // the moves to choose from
  seat: number;
  team: number;
  partner: number | null; // your partner's seat, or null where each plays alone
  dealer: number;
  hand_number: number;
  scores: number[]; // by team
  bags: number[]; // by team
  seed: number; // take your dice from this, and your games repeat exactly
  time_ms: number;
  bank_ms: number;
  hand: Card[]; // by suit, then by rising rank
  bids: (number | null)[]; // by seat; null is not yet made
  blind: number[]; // the seats that bid blind nil
  taken: number[]; // tricks, by seat
  tricks: Trick[]; // this hand's finished tricks
  trick: Trick; // the one on the table
  spades_broken: boolean;
  discards: Card[]; // two players: your own
  note: string; // set this, and it shows beside your move in replays
  values: Record<string, number>; // so do your moves' chances of winning
  passing: boolean; // whether this card goes to your partner, and not to a trick
  passed: Card[]; // to your partner, after a nil
  received: Card[]; // from your partner
}

export type BidRequest = Request<number>;
export type PlayRequest = Request<Card>;
export type BlindRequest = Request<"look" | "blind_nil">;
export type DrawRequest = Request<"keep" | "discard"> & { card: Card }; // the card on offer

/** What strategy.ts must export. */
export interface Strategy {
  bid: (request: BidRequest) => number | Promise<number>;
  play: (request: PlayRequest) => Card | Promise<Card>;
  blind: (request: BlindRequest) => boolean | Promise<boolean>;
  draw: (request: DrawRequest) => boolean | Promise<boolean>;
}

export const [NIL, JACK, QUEEN, KING, ACE] = [0, 11, 12, 13, 14];

let aboveAce: Card[] = [];

/** House rules put other spades above the ace. */
export function learnRanks(deck: Card[] = []): void {
  aboveAce = deck.slice(deck.indexOf("AS") + 1);
}

/** From 2 to 14: rank("TH") is 10. Jokers and high deuces go on from 15. */
export const rank = (card: Card): number =>
  aboveAce.includes(card) ? ACE + 1 + aboveAce.indexOf(card) : "23456789TJQKA".indexOf(card[0]) + 2;

/** House rules allow only some bids. This is nil only if you ask for that, or must. */
export function nearestBid(request: BidRequest, tricks: number): number {
  const bids = request.legal.filter((bid) => bid > 0 || tricks === 0);
  return bids.sort((a, b) => Math.abs(a - tricks) - Math.abs(b - tricks))[0] ?? NIL;
}

/** suit("TH") is "H". */
export const suit = (card: Card): Suit => card[1] as Suit;

/** Whether `card` takes the trick from `best`. Of two identical cards, the later wins. */
export const beats = (card: Card, best: Card): boolean =>
  suit(card) === suit(best) ? rank(card) >= rank(best) : suit(card) === "S";

/** The card that is winning so far, or null. */
export const best = ({ cards }: Trick): Card | null =>
  cards.length ? cards.reduce((top, card) => (beats(card, top) ? card : top)) : null;

/** Whether `card` beats all that have been played so far. */
export function wouldWin(trick: Trick, card: Card): boolean {
  const top = best(trick);
  return top === null || beats(card, top);
}

/** Who is winning the trick on the table, or null if you are to lead. */
export function winningSeat({ trick, rules }: Request): number | null {
  const top = best(trick);
  return top === null ? null : (trick.leader + trick.cards.lastIndexOf(top)) % rules.players;
}

type Table = "seat" | "dealer" | "hand_number" | "scores" | "bags" | "seed" | "time_ms" | "bank_ms";
type Fields<Move> = Partial<Request<Move>> & { legal: Move[] };

/** Fills in what the referee's message leaves out. */
export function toRequest<Move>(
  message: Fields<Move> & Pick<Request, Table>,
  rules: Rules,
): Request<Move> {
  const teams = message.scores.length;
  const partner = (message.seat + teams) % rules.players;
  return {
    hand: [],
    bids: [],
    blind: [],
    taken: [],
    tricks: [],
    trick: { leader: 0, cards: [] },
    spades_broken: false,
    discards: [],
    passing: "count" in message,
    passed: [],
    received: [],
    ...message,
    rules,
    team: message.seat % teams,
    partner: partner === message.seat ? null : partner,
    note: "",
    values: {},
  };
}

const spelt = (text: string) => text.split(" ").filter(Boolean) as Card[];
const sorted = (cards: Card[]) =>
  cards.sort((a, b) => suit(a).localeCompare(suit(b)) || rank(a) - rank(b));

function example<Move>(fields: Fields<Move>): Request<Move> {
  const rules: Rules = {
    players: 4, target: 500, max_hands: 100, time_limit_s: null, mercy: null,
    nil: 100, double_nil: 400, failed_nil_tricks: "count",
    bag_limit: null, bag_penalty: 100, blind_nil: null, blind_nil_behind: 100,
    jokers: false, deuces: null, bidding: "free", min_team_bid: null, ten_for_200: false,
    nil_pass: null, blind_nil_pass: null, break_spades: true,
  };
  const table = { seat: 0, dealer: 3, hand_number: 1, scores: [0, 0], bags: [0, 0] };
  return toRequest({ ...table, seed: 0, time_ms: 1000, bank_ms: 5000, ...fields }, rules);
}

/** For tests: the first bid of a four-player game. `hand` is like "4C AC 9H". */
export function bidRequest(hand: string): BidRequest {
  const held = sorted(spelt(hand));
  const legal = [...Array(held.length + 1).keys()];
  return example({ hand: held, legal, bids: [null, null, null, null] });
}

/** For tests: your turn after the cards in `trick`, which seat 0 led. Everyone bid 3. */
export function playRequest(hand: string, trick = ""): PlayRequest {
  const held = sorted(spelt(hand));
  const cards = spelt(trick);
  const suits = cards.length ? suit(cards[0]) : "CDH";
  const fitting = held.filter((card) => suits.includes(suit(card)));
  return example({
    seat: cards.length,
    hand: held,
    legal: fitting.length ? fitting : [...held],
    bids: [3, 3, 3, 3],
    taken: [0, 0, 0, 0],
    trick: { leader: 0, cards },
  });
}
