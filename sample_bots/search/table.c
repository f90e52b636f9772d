#include "table.h"

void give_card(Table *table, int seat, Card card) {
    table->twice[seat] |= table->held[seat] & only(card);
    table->held[seat] |= only(card);
}

Cards table_playable(const Table *table) {
    return legal_cards(table->held[table->turn], table->led, !table->place, table->spades_broken);
}

void table_play(Table *table, Card card) {
    int seat = table->turn, players = table->game->rules.players;
    table->held[seat] &= ~only(card) | table->twice[seat];
    table->twice[seat] &= ~only(card);
    table->spades_broken |= suit_of(card) == SPADES;
    if (table->place == 0) table->led = suit_of(card);
    if (table->place == 0 || beats(card, table->best)) {
        table->best = card;
        table->winner = seat;
    }
    table->turn = (seat + 1) % players;
    if (++table->place == players) {
        table->tally.taken[table->winner]++;
        table->tricks_left--;
        table->turn = table->winner;
        table->place = 0;
    }
}

/* The highest or lowest rank, whatever its suit. */
static Card by_rank(Cards cards, bool high) {
    Cards ranks = (cards | cards >> 16 | cards >> 32 | cards >> 48) & whole_suit(CLUBS);
    Cards twos = only(0) | only(16) | only(32) | only(48);
    return lowest(cards & twos << (high ? highest(ranks) : lowest(ranks)));
}

static Card cheapest(Cards cards) {
    Cards plain = cards & ~whole_suit(SPADES);
    return by_rank(plain ? plain : cards, false);
}

static Cards winners(const Table *table, Cards cards) {
    if (!table->place) return cards;
    Cards as_high = whole_suit(suit_of(table->best)) & ~(only(table->best) - 1);
    return cards & (suit_of(table->best) == SPADES ? as_high : as_high | whole_suit(SPADES));
}

/* Those of `cards` that no other seat can top in their suit. */
static Cards masters(const Table *table, Cards cards) {
    Cards out = 0, found = 0;
    for (int seat = 0; seat < table->game->rules.players; seat++)
        if (seat != table->turn) out |= table->held[seat];
    for (int suit = 0; suit < SUITS; suit++)
        found |= whole_suit(suit) << highest(holding(out, suit) << 1 | 1) & whole_suit(suit);
    return cards & found;
}

static bool is_last(const Table *table) { return table->place == table->game->rules.players - 1; }

static Card duck(const Table *table, Cards legal) {
    Cards losers = legal & ~winners(table, legal);
    return losers ? by_rank(losers, true) : by_rank(legal, is_last(table));
}

static Card cover(const Table *table, Cards legal) {
    Cards winning = winners(table, legal);
    return winning ? by_rank(winning, true) : cheapest(legal);
}

static Card win(const Table *table, Cards legal, int partner) {
    Cards winning = winners(table, legal), sure = masters(table, winning);
    if (!table->place) return cheapest(sure ? sure : legal);
    bool partner_has_it = table->winner == partner &&
                          (is_last(table) || suit_of(table->best) != table->led ||
                           masters(table, only(table->best)));
    if (partner_has_it || !winning) return cheapest(legal);
    if (is_last(table) || !(legal & whole_suit(table->led))) return cheapest(winning);
    return cheapest(sure ? sure : winning);
}

static bool on_nil(const Table *table, int seat) {
    return table->tally.bids[seat] == NIL && !table->tally.taken[seat];
}

static Card rule_of_thumb(const Table *table) {
    const Game *game = table->game;
    int seat = table->turn, players = game->rules.players, partner = (seat + game->teams) % players;
    Cards legal = table_playable(table);
    if (on_nil(table, seat)) return duck(table, legal);
    if (on_nil(table, partner)) {
        if (table->place < game->teams || table->winner == partner) return cover(table, legal);
    } else if (table->place && on_nil(table, table->winner)) {
        return duck(table, legal);
    } else {
        for (int later = 1; later < players - table->place; later++)
            if (on_nil(table, (seat + later) % players)) return duck(table, legal);
    }
    bool has_enough =
        bags_cost(&game->rules) && tricks_needed(game, &table->tally, seat % game->teams) <= 0;
    return has_enough ? duck(table, legal) : win(table, legal, partner);
}

void table_finish(Table *table) {
    while (table->tricks_left) table_play(table, rule_of_thumb(table));
}
