#include "other_tables.h"

#include "dice.h"
#include "table.h"

enum { MOST_CARDS = 2 * SUITS * RANKS };
/* A card played by rule of thumb takes about this fraction of the time of one by policy. */
enum { CARDS_A_WORK_UNIT = 4 };
/* There is no policy to fall back on, so even the shortest clock gets this many deals. */
enum { LEAST_DEALS = 8 };

typedef struct {
    int count;
    Card cards[MOST_CARDS];
    int room[MAX_SEATS];
    Cards ruled_out[MAX_SEATS];
} Unseen;

bool worth_keeping(Card card) { return suit_of(card) == SPADES || rank_of(card) >= KING; }

static void list_unseen(const Request *request, Unseen *unseen) {
    int players = request->game.rules.players, seen[64] = {0};
    for (int i = 0; i < request->held_count; i++) seen[request->held[i]]++;
    for (int i = 0; i < request->discard_count; i++) seen[request->discards[i]]++;
    for (int i = 0; i < request->play_count; i++) seen[request->plays[i].card]++;
    for (Cards rest = whole_deck; rest; rest &= rest - 1)
        for (int copy = seen[lowest(rest)]; copy < (players > 4 ? 2 : 1); copy++)
            unseen->cards[unseen->count++] = lowest(rest);
}

static Table read_table(const Request *request, Unseen *unseen) {
    int players = request->game.rules.players, size = request->held_count;
    for (int i = 0; i < request->play_count; i++) size += request->plays[i].seat == request->seat;
    Table table = {.game = &request->game, .tricks_left = size};
    table.spades_broken = request->game.rules.free_spade_leads;
    table.turn = (request->dealer + 1) % players;
    for (int seat = 0; seat < players; seat++) unseen->room[seat] = size;
    for (int i = 0; i < request->play_count; i++) {
        Play play = request->plays[i];
        unseen->room[play.seat]--;
        if (table.place && suit_of(play.card) != table.led)
            unseen->ruled_out[play.seat] |= whole_suit(table.led);
        table_play(&table, play.card);
    }
    table.tally = request->tally;
    unseen->room[request->seat] = 0;
    for (int i = 0; i < request->held_count; i++)
        give_card(&table, request->seat, request->held[i]);
    list_unseen(request, unseen);
    return table;
}

/* A seat gets a card of a suit that it lacks only when no other is left. */
static void deal(Table *table, Unseen *unseen, Dice *dice) {
    int players = table->game->rules.players, dealt = 0, start = roll(dice, players);
    Card *cards = unseen->cards;
    shuffle(dice, cards, unseen->count);
    for (int pass = 0; pass < 2 * players; pass++) {
        int seat = (start + pass) % players;
        if (!unseen->ruled_out[seat] == (pass < players)) continue; /* seats with voids go first */
        for (int i = 0; i < unseen->room[seat]; i++, dealt++) {
            int pick = dealt, last = unseen->count - 1;
            while (pick < last && unseen->ruled_out[seat] & only(cards[pick])) pick++;
            /* In the draw, the opponent had a choice of two cards for each that it holds. */
            if (players == 2 && pick < last && !worth_keeping(cards[pick]) &&
                worth_keeping(cards[last - i]) && last - i > dealt &&
                !(unseen->ruled_out[seat] & only(cards[last - i])))
                pick = last - i;
            Card card = cards[pick];
            cards[pick] = cards[dealt];
            cards[dealt] = card;
            give_card(table, seat, card);
        }
    }
}

/* Seats yet to bid are taken to bid a little under what the deal gives them. */
static void guess_bids(Table *table) {
    int players = table->game->rules.players;
    Table trial = *table;
    for (int seat = 0; seat < players; seat++)
        if (trial.tally.bids[seat] == NONE) trial.tally.bids[seat] = MAX_CARDS;
    table_finish(&trial);
    for (int seat = 0; seat < players; seat++)
        if (table->tally.bids[seat] == NONE) {
            int spades = length(holding(table->held[seat], SPADES)) +
                         length(holding(table->twice[seat], SPADES));
            unsigned allowed =
                allowed_bids(table->game, &table->tally, seat, table->tricks_left, spades);
            table->tally.bids[seat] = nearest_bid(allowed, trial.tally.taken[seat] * 3 / 4);
        }
}

static void enter_moves(const Table *table, unsigned bids, Race *race) {
    if (bids) {
        for (int bid = NIL; bid <= table->tricks_left; bid++)
            if (bids >> bid & 1) enter_move(race, bid, 0);
        return;
    }
    for (Cards rest = table_playable(table); rest; rest &= rest - 1)
        enter_move(race, lowest(rest), 0)->alike = only(lowest(rest));
}

void search_other_table(const Request *request, long work, Race *race) {
    const Game *game = &request->game;
    Unseen unseen = {0};
    Dice dice = {(uint64_t)request->seed};
    const Table known = read_table(request, &unseen);
    bool bidding = known.tally.bids[request->seat] == NONE;
    enter_moves(&known, request->legal_bids, race);

    while (!is_decided(race) && (work > 0 || race->deals < LEAST_DEALS)) {
        Table dealt = known;
        deal(&dealt, &unseen, &dice);
        if (bidding) guess_bids(&dealt);
        for (Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
            if (runner->dropped) continue;
            Table table = dealt;
            if (bidding) table.tally.bids[request->seat] = runner->move;
            else table_play(&table, runner->move);
            table_finish(&table);
            Game result = after_hand(game, &table.tally);
            note_result(runner, &result, request->seat % game->teams);
        }
        work -= (race->running + 1) * (known.tricks_left + 1) * game->rules.players /
                CARDS_A_WORK_UNIT;
        finish_deal(race);
    }
}
