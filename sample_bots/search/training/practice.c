#include "practice.h"

static bool one_in(Dice *dice, int times) { return !roll(dice, times); }

static void vary_scoring(Dice *dice, Rules *rules) {
    if (one_in(dice, 4)) rules->failed_nil_tricks_count ^= true;
    if (one_in(dice, 6)) rules->nil = 50 * roll(dice, 2);
    if (one_in(dice, 6)) rules->mercy = -100 - 50 * roll(dice, 4);
    if (one_in(dice, 8)) rules->bag_limit = 5, rules->bag_penalty = 50;
    if (one_in(dice, 3)) rules->target = 200 + 50 * roll(dice, 4);
    if (one_in(dice, 4)) rules->max_hands = 1 + roll(dice, 12);
    if (rules->max_hands <= 12 && one_in(dice, 2)) rules->target = NONE;
    if (!rules->nil) rules->double_nil = NONE;
}

static void add_house_rules(Dice *dice, Rules *rules, int *ranks) {
    bool has_partners = rules->players >= 4, is_street = one_in(dice, 4);
    if ((rules->players == 2 || rules->players == 4) && (is_street || one_in(dice, 6))) {
        int jokers = is_street || one_in(dice, 2), promoted = is_street || one_in(dice, 2);
        ranks[SPADES] += 2 * jokers + promoted;
        ranks[CLUBS] -= jokers;
        ranks[DIAMONDS] -= jokers || promoted;
        ranks[HEARTS] -= jokers && promoted;
    }
    rules->ten_for_200 = is_street || one_in(dice, 8);
    rules->free_spade_leads = one_in(dice, 8);
    if (!is_street && one_in(dice, 2))
        rules->bidding = one_in(dice, 2)                    ? WHIZ
                         : has_partners && !one_in(dice, 3) ? SUICIDE
                                                            : MIRROR;
    bool counts_spades = rules->bidding == MIRROR || rules->bidding == WHIZ;
    if (is_street || (!counts_spades && one_in(dice, 8))) rules->min_team_bid = 4;
    if (has_partners && one_in(dice, 4)) rules->nil_pass = 1 + roll(dice, 3);
    if (rules->bidding == MIRROR || (!has_partners && rules->min_team_bid) || one_in(dice, 2))
        return;
    rules->blind_nil = one_in(dice, 4) ? 100 : 200;
    rules->blind_nil_behind = one_in(dice, 3) ? 0 : 100;
    if (has_partners && one_in(dice, 2)) rules->blind_nil_pass = 1 + roll(dice, 3);
}

Rules practice_rules(Dice *dice, int players) {
    Rules rules = {
        .max_hands = 40, .target = 500, .mercy = NONE, .blind_nil = NONE, .nil = 100,
        .double_nil = NONE, .bag_limit = 10, .bag_penalty = 100,
    };
    int ranks[SUITS] = {players % 3 ? 13 : 12, 13, 13, 13};
    if (one_in(dice, 3)) {
        rules.double_nil = 400;
        rules.failed_nil_tricks_count = true;
        rules.bag_limit = NONE;
    }
    rules.players = players;
    if (one_in(dice, 4)) vary_scoring(dice, &rules);
    if (one_in(dice, 4)) add_house_rules(dice, &rules, ranks);
    set_table(&rules, players, ranks);
    return rules;
}

void deal_hand(Dice *dice, Hand *hand, const Game *game) {
    int players = game->rules->players;
    Card deck[MAX_DECK];
    int count = list_cards(&game->rules->deck, deck);
    shuffle(dice, deck, count);
    begin_hand(hand, game, roll(dice, players));
    for (int i = 0; i < count; i++) {
        if (players == 2) hand->stock[i] = (uint8_t)deck[i];
        else flip(&hand->held[i % players], deck[i]);
    }
}
