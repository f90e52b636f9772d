#include "blind_nil.h"

/* Rough chances that an unseen hand takes no trick, by the size of the table. */
static const float SUCCESS[MAX_SEATS + 1] = {[4] = 0.2f, [6] = 0.25f, [8] = 0.35f};
/* What the team gives up by not bidding on those cards. */
enum { CONTRACT_FORGONE = 30 };

static float chance_with(Game game, int team, int points) {
    game.scores[team] += points;
    game.rules.target = NONE; /* a projected score must not end the game */
    return win_chance(&game, team);
}

bool should_go_blind(const Request *request) {
    Game game = request->game;
    int team = request->seat % game.teams, stake = game.rules.blind_nil;
    if (request->tally.bids[(request->seat + game.teams) % game.rules.players] == NIL) return false;

    game.rules.max_hands = game.hands_played + max(1, (int)hands_to_go(&game));
    game.rules.mercy = NONE;
    float success = SUCCESS[game.rules.players];
    float blind = success * chance_with(game, team, stake - CONTRACT_FORGONE) +
                  (1 - success) * chance_with(game, team, -stake - CONTRACT_FORGONE);
    return blind > chance_with(game, team, 0);
}
