/* What `search` gains by solving the last tricks of its deals exactly, with all cards seen.
 *
 * It is asked about the same endings with that and without, and with the same work. The hand is
 * then finished on its true deal by searchers that don't solve. That shows which way chose the
 * better move, and which foretold its result more closely.
 *
 * usage: endings WEIGHTS TRICKS POSITIONS
 */
#include <stdio.h>
#include <string.h>

#include "chance.h"
#include "policy.h"
#include "training/practice.h"

static int exact_tricks;
#define EXACT_TRICKS exact_tricks
#include "search.c"

enum { WORK = 6000 };

/* A hand with its history, from which any seat's request can be made. */
typedef struct {
    Hand hand;
    Names plays;
} Story;

static void play(Story *story, Card card) {
    story->plays.cards[story->plays.count++] = card;
    play_card(&story->hand, card);
}

static Card choose(const Story *story, Dice *dice, bool exactly, double *chance) {
    static Position position;
    static Race race;
    const Hand *hand = &story->hand;
    Request request = {
        .kind = PLAY, .game = *hand->game, .seat = hand->turn, .plays = story->plays,
        .dealer = right_of(hand->rules, hand->first_seat), .seed = roll(dice, 1 << 30),
        .played = NO_MOVE, .better = NO_MOVE, .slips = (float[SLIPS]){0},
    };
    memcpy(request.bids, hand->tally.bids, sizeof request.bids);
    request.held.count = list_cards(&hand->held[hand->turn], request.held.cards);
    if (!read_position(&position, &request)) abort();
    exact_tricks = exactly ? MAX_TRICKS : 0;
    Card card = search(&position, &request, WORK, false, &race);
    if (chance) *chance = chance_after(&race, front_runner(&race));
    return card;
}

/* The chance of winning for the seat to move, once searchers have finished the hand. */
static double result_of(Story story, Card card, Dice dice) {
    int team = team_of(story.hand.rules, story.hand.turn);
    for (play(&story, card); story.hand.tricks_left;) play(&story, choose(&story, &dice, false, 0));
    Game game = after_hand(story.hand.game, &story.hand.tally);
    float chances[MAX_TEAMS];
    win_chances(&game, chances);
    return chances[team];
}

/* Plays a new hand by the policy, up to a choice with so many tricks left. False if it has none. */
static bool find_ending(Story *story, Dice *dice, const Game *game, int tricks) {
    Hand *hand = &story->hand;
    deal_hand(dice, hand, game);
    story->plays.count = 0;
    for (int place = roll(dice, 4);;) {
        Opinion opinion;
        weigh(hand, &opinion);
        if (hand->kind == PLAY && hand->tricks_left == tricks && hand->place == place)
            return opinion.count > 1;
        int move = opinion.options[opinion.favourite].move;
        if (hand->kind == PLAY) play(story, move);
        else move_before_play(hand, move);
    }
}

static void print_mean(double sum, double squares, int count) {
    double mean = sum / count;
    printf("%g %g\n", mean, 1.96 * sqrt((squares / count - mean * mean) / count));
}

int main(int count, char **arguments) {
    if (count != 4 || !load_weights(arguments[1])) return 2;
    int tricks = atoi(arguments[2]), positions = atoi(arguments[3]);
    Rules rules = {
        .max_hands = 100, .target = 500, .mercy = NONE, .blind_nil = NONE, .nil = 100,
        .double_nil = NONE, .bag_limit = 10, .bag_penalty = 100,
    };
    set_table(&rules, 4, (int[]){13, 13, 13, 13});
    Game game = {.rules = &rules};
    Dice dice = {1};
    double gains = 0, gains_squared = 0, errors[2] = {0}, gaps = 0, gaps_squared = 0;
    for (int done = 0; done < positions; done++) {
        Story story;
        while (!find_ending(&story, &dice, &game, tricks)) continue;
        double foretold[2], results[2], error[2];
        Card cards[2];
        for (int exactly = 0; exactly < 2; exactly++) {
            Dice same = dice;
            cards[exactly] = choose(&story, &same, exactly, &foretold[exactly]);
            bool is_known = exactly && cards[0] == cards[1];
            results[exactly] = is_known ? results[0] : result_of(story, cards[exactly], same);
            errors[exactly] += error[exactly] = pow(foretold[exactly] - results[exactly], 2);
        }
        double gain = results[1] - results[0], gap = error[1] - error[0];
        gains += gain, gains_squared += gain * gain, gaps += gap, gaps_squared += gap * gap;
    }
    print_mean(gains, gains_squared, positions);
    print_mean(gaps / errors[0] * positions, gaps_squared * pow(positions / errors[0], 2), positions);
}
