/* Teaches the two policies by self-play, from random weights. It is no part of the bot.
 *
 *     cc -O3 -march=native -ffast-math -flto -o train train.c cards.c game.c *_policy.c -lm
 *     ./train 2200000 > weights.inc
 *
 * At each decision every option is played out on the true deal, and the policy is nudged
 * towards those that did better. Comparing them on one deal takes out most of the luck. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "dice.h"
#include "playout.h"

enum { HANDS_A_STEP = 24, REPORTS = 20 };
static const float LEARNING_RATE = 0.0018f, WEIGHT_DECAY = 0.003f;
/* Only a team's total is scored, so without this pull towards the tricks that a seat really
 * takes, partners would drift into a private code that no other partner could read. */
static const float HONESTY = 1.0f;
static const float BID_SPREAD = 0.4f;

static const Rules CLASSIC = {
    .players = 4, .max_hands = 30, .nil = 100, .target = 500, .mercy = NONE, .blind_nil = NONE,
    .double_nil = 400, .bag_limit = NONE, .failed_nil_tricks_count = true,
};

Weights weights;
static Weights gradient, mean_gradient, mean_square;
static Dice dice = {1};
/* The points that a policy will give up to keep its options open. It falls during training. */
static float temperature;

static Row *gradient_of(const Row *row) { return (Row *)&gradient + (row - (Row *)&weights); }

static void add_to_gradient(const Row *const *rows, int count, const Row *change) {
    for (int row = 0; row < count; row++) {
        EACH_VECTOR(i) gradient_of(rows[row])->part[i] += change->part[i];
    }
}

/* Turns a wish to raise an output by `push` into changes to its sum and its output weights. */
static void push_output(const Row *sum, const Row *output_weights, float push, Row *sum_change,
                        Row *output_change) {
    EACH_VECTOR(i) {
        sum_change->part[i] += where_positive(sum->part[i], push * output_weights->part[i]);
        output_change->part[i] += where_positive(sum->part[i], push * sum->part[i]);
    }
}

/* Returns the card to go on with. */
static Card learn_card(const Hand *hand) {
    CardOpinion opinion;
    weigh_cards(hand, &opinion);
    if (opinion.count == 1) return opinion.options[0].card;

    float chances[TRICKS], values[TRICKS], expected = 0;
    card_chances(&opinion, 1, chances);
    for (int i = 0; i < opinion.count; i++) {
        Game result = play_out(*hand, opinion.options[i].card);
        values[i] = lead(&result, team_of(hand->turn)) - temperature * logf(chances[i]);
        expected += chances[i] * values[i];
    }
    Row output_change = {0};
    for (int i = 0; i < opinion.count; i++) {
        const CardOption *option = &opinion.options[i];
        Row change = {0};
        float push = chances[i] * (values[i] - expected);
        push_output(&option->sum, &opinion.output_weights, push, &change, &output_change);
        add_to_gradient(opinion.table_facts, TABLE_FACTS, &change);
        add_to_gradient(opinion.suit_facts[suit_of(option->card)], SUIT_FACTS, &change);
        add_to_gradient(option->facts, CARD_FACTS, &change);
    }
    add_to_gradient(opinion.output_facts, OUTPUT_FACTS, &output_change);

    int choice = 0;
    for (float left = roll_fraction(&dice); choice < opinion.count - 1; choice++)
        if ((left -= chances[choice]) < 0) break;
    return opinion.options[choice].card;
}

static float bid_value(const Hand *hand, int bid) {
    Game result = play_out(*hand, bid);
    int team = team_of(hand->turn);
    return prospects(&result, team, win_chance(&result, team)) + 0.1f * lead(&result, team);
}

static int tricks_taken(Hand hand, int bid) {
    int seat = hand.turn;
    make_bid(&hand, bid);
    while (is_bidding(&hand)) make_bid(&hand, favourite_bid(&hand));
    while (hand.tricks_left) play_card(&hand, favourite_card(&hand));
    return hand.tally.taken[seat];
}

/* Returns the bid to go on with. */
static int learn_bid(const Hand *hand) {
    BidOpinion opinion;
    weigh_bids(hand, &opinion);
    int low = clamp((int)opinion.tricks, 1, TRICKS - 1), plain = plain_bid(&opinion);
    float low_value = bid_value(hand, low), high_value = bid_value(hand, low + 1);
    float nil_gain = bid_value(hand, NIL) - (plain == low ? low_value : high_value);
    float nil = nil_chance(&opinion, 1), between = opinion.tricks - (float)low;

    /* The rarer choice keeps some weight, or a policy that gave up on it could never return. */
    float nil_push = (nil * (1 - nil) + 0.002f) * (nil_gain - 8 * temperature * opinion.nil);
    float doubt = fmaxf(0, between * (1 - between));
    float error = (float)tricks_taken(*hand, plain) - opinion.tricks;
    float tricks_push = (1.1f - nil) * (2 * doubt * (high_value - low_value) + HONESTY * error);

    Row change = {0};
    const Row *nil_weights = &weights.bid.nil, *tricks_weights = &weights.bid.tricks;
    push_output(&opinion.sum, nil_weights, nil_push, &change, gradient_of(nil_weights));
    push_output(&opinion.sum, tricks_weights, tricks_push, &change, gradient_of(tricks_weights));
    add_to_gradient(opinion.facts, opinion.fact_count, &change);

    /* Double nils are rare, and both sides need practice at them. */
    bool doubling = hand->game->rules.double_nil != NONE &&
                    hand->tally.bids[partner_of(hand->turn)] == NIL;
    if (roll_fraction(&dice) < nil_chance(&opinion, doubling ? 0.2f : 0.6f)) return NIL;
    float stray = (roll_fraction(&dice) - roll_fraction(&dice)) * 2 * BID_SPREAD;
    return clamp((int)(opinion.tricks + stray + 0.5f), 1, TRICKS);
}

/* One step of Adam. */
static void update_weights(float rate) {
    float *weight = (float *)&weights, *push = (float *)&gradient;
    float *mean = (float *)&mean_gradient, *square = (float *)&mean_square;
    for (int i = 0; i < WEIGHT_COUNT; i++) {
        mean[i] += 0.1f * (push[i] - mean[i]);
        square[i] += 0.002f * (push[i] * push[i] - square[i]);
        weight[i] += rate * (mean[i] / (sqrtf(square[i]) + 0.1f) - WEIGHT_DECAY * weight[i]);
        push[i] = 0;
    }
}

/* Half of the games are classic, and half standard. */
static Game new_game(void) {
    Game game = {.rules = CLASSIC, .teams = 2};
    if (roll(&dice, 2)) {
        game.rules.double_nil = NONE;
        game.rules.failed_nil_tricks_count = false;
        game.rules.bag_limit = 10;
        game.rules.bag_penalty = 100;
    }
    return game;
}

static Tally learn_from_a_hand(const Game *game) {
    Card deck[SEATS * TRICKS];
    shuffle(&dice, deck, list_cards(whole_deck, deck));
    Hand hand = new_hand(game, game->hands_played % SEATS);
    for (int i = 0; i < SEATS * TRICKS; i++) hand.held[i % SEATS] |= only(deck[i]);
    while (is_bidding(&hand)) make_bid(&hand, learn_bid(&hand));
    while (hand.tricks_left) play_card(&hand, learn_card(&hand));
    return hand.tally;
}

static void print_weights(void) {
    const float *weight = (const float *)&weights;
    printf("/* Written by train.c: the rows of network.h's Weights, one to a line. */\n");
    for (int i = 0; i < WEIGHT_COUNT; i++)
        printf("%ld,%s", lroundf(weight[i] * WEIGHT_SCALE), (i + 1) % WIDTH ? "" : "\n");
}

int main(int count, char **arguments) {
    long hands = count == 2 ? atol(arguments[1]) : 0;
    if (hands < REPORTS) {
        fprintf(stderr, "usage: train HANDS > weights.inc\n");
        return 2;
    }
    for (int i = 0; i < WEIGHT_COUNT; i++)
        ((float *)&weights)[i] = 0.2f * (roll_fraction(&dice) - 0.5f);

    Game game = new_game();
    for (long played = 1; played <= hands; played++) {
        float to_go = 1 - (float)played / (float)hands;
        temperature = 0.25f + 3 * to_go * to_go * to_go;
        Tally tally = learn_from_a_hand(&game);
        game = after_hand(&game, &tally);
        if (is_over(&game)) game = new_game();
        if (played % HANDS_A_STEP == 0) update_weights(LEARNING_RATE * to_go);
        if (played % (hands / REPORTS) == 0) fprintf(stderr, "%ld hands\n", played);
    }
    print_weights();
    return 0;
}
