#include "chance.h"

#include <math.h>
#include <string.h>

/* The formula need only be rough: the network learns what it gets wrong. */
static const float POINTS_A_ROUND = 136, BAGS_A_HAND = 1.3f, SWING = 50;

/* A point of lead, as a share of a win. Training sets more store by it: points are a steadier
 * lesson than wins, and the search can still go for the win when the two disagree. */
#ifdef TRAINING
static const float LEAD_WORTH = 0.001f;
#else
static const float LEAD_WORTH = 0.00015f;
#endif

static float bounded(float value, float limit) {
    return value < -limit ? -limit : value > limit ? limit : value;
}

static float hands_to_go(const Game *game) {
    const Rules *rules = game->rules;
    float hands = (float)(rules->max_hands - game->hands_played);
    if (rules->target == NONE) return hands;
    float points = (float)max(rules->target - top_score(game), 0);
    return bounded(points * (float)rules->teams / POINTS_A_ROUND + 0.6f, hands);
}

/* The score, less the penalty that the bags threaten within this many hands. */
static float net_score(const Game *game, int team, float hands) {
    const Rules *rules = game->rules;
    if (!bags_cost(rules)) return (float)game->scores[team];
    float room = (float)max(rules->bag_limit - game->bags[team], 1);
    float reach = bounded(BAGS_A_HAND * hands / room, 1);
    float share = (float)game->bags[team] / (float)rules->bag_limit;
    return (float)game->scores[team] - (float)rules->bag_penalty * share * reach * reach;
}

/* From 1 when there is no distance, down to 0. */
static float nearness(int distance, float scale) {
    return scale / (scale + (float)max(distance, 0));
}

static float *describe_team(const Game *game, int team, float *fact) {
    const Rules *rules = game->rules;
    int score = game->scores[team], to_go = rules->target == NONE ? 9999 : rules->target - score;
    float penalty = bags_cost(rules) ? bounded((float)rules->bag_penalty / 100, 2) : 0;
    *fact++ = 2 - bounded((float)to_go / 100, 2);
    *fact++ = 2 * nearness(to_go, 60);
    *fact++ = rules->mercy == NONE ? 0 : 2 * nearness(score - rules->mercy, 60);
    *fact++ = penalty ? penalty * (float)game->bags[team] / (float)rules->bag_limit : 0;
    *fact++ = penalty ? penalty * nearness(rules->bag_limit - game->bags[team] - 1, 2) : 0;
    return fact;
}

static void describe_game(const Game *game, float hands, float *fact) {
    const Rules *rules = game->rules;
    *fact++ = 1;
    *fact++ = 1 / sqrtf(hands);
    *fact++ = nearness(rules->max_hands - game->hands_played - 1, 1);
    *fact++ = bounded((float)rules->nil / 100, 2) - 1;
    *fact++ = bags_cost(rules);
    *fact++ = rules->double_nil != NONE;
    *fact++ = rules->blind_nil == NONE ? 0 : bounded((float)rules->blind_nil / 200, 2);
    *fact++ = rules->bidding == MIRROR || rules->bidding == WHIZ;
    *fact++ = rules->bidding == SUICIDE;
    *fact++ = rules->ten_for_200;
    *fact++ = rules->nil_pass > 0;
}

static float correction(Standing *standing) {
    float *restrict sum = standing->sum, lanes[LANES] = {0}, total = 0;
    memset(sum, 0, sizeof standing->sum);
    for (int fact = 0; fact < SCORE_FACTS; fact++) {
        float size = standing->facts[fact] / ONE;
        if (size == 0) continue;
        for (int i = 0; i < WIDTH; i++) sum[i] += size * weights.score[fact].unit[i];
    }
    for (int part = 0; part < WIDTH; part += LANES)
        for (int i = 0; i < LANES; i++)
            lanes[i] +=
                (sum[part + i] > 0 ? sum[part + i] : 0) * weights.score_worth.unit[part + i];
    for (int i = 0; i < LANES; i++) total += lanes[i];
    return total / ONE;
}

void rate_teams(const Game *game, Standing *standings, float *chances) {
    /* A lead wanders like a random walk, so its spread grows as the root of the hands. */
    int teams = game->rules->teams;
    float hands = hands_to_go(game), spread = SWING * sqrtf(hands), rough[MAX_TEAMS];
    float strongest = -INFINITY, total = 0;
    for (int team = 0; team < teams; team++) rough[team] = net_score(game, team, hands) / spread;
    for (int team = 0; team < teams; team++) {
        int rival = !team;
        for (int other = 1; other < teams; other++)
            if (other != team && rough[other] > rough[rival]) rival = other;
        Standing *standing = &standings[team];
        float ahead = rough[team] - rough[rival], *fact = standing->facts;
        *fact++ = bounded(ahead, 5) / 2;
        *fact++ = bounded(ahead, 1);
        *fact++ = bounded((float)(game->scores[team] - game->scores[rival]) / 100, 2);
        describe_game(game, hands, describe_team(game, rival, describe_team(game, team, fact)));
        standing->strength = rough[team] + correction(standing);
        if (standing->strength > strongest) strongest = standing->strength;
    }
    for (int team = 0; team < teams; team++)
        total += chances[team] = expf(bounded(standings[team].strength - strongest, 30));
    for (int team = 0; team < teams; team++) chances[team] /= total;
}

void win_chances(const Game *game, float *chances) {
    Standing standings[MAX_TEAMS];
    if (!is_over(game)) return rate_teams(game, standings, chances);
    int top = top_score(game);
    for (int team = 0; team < game->rules->teams; team++)
        chances[team] = game->scores[team] == top ? 1 / (float)teams_on(game, top) : 0;
}

/* The policy that the chances are learnt from keeps a lead more often than a searcher does against
 * several teams of searchers. So the log of the odds, from an even share, is scaled by these. */
static const double SURENESS[] = {[2] = 1, [3] = 0.68, [4] = 1, [6] = 0.84, [8] = 0.9};

double stated_chance(const Rules *rules, double chance) {
    double sureness = SURENESS[rules->players], rivals = rules->teams - 1;
    double won = pow(chance * rivals, sureness), lost = pow(fmax(0, 1 - chance), sureness);
    return won / (won + rivals * lost);
}

float point_worth(const Game *game, int team) {
    const int shift = 60;
    Standing standings[MAX_TEAMS];
    float up[MAX_TEAMS], down[MAX_TEAMS];
    Game shifted = *game;
    shifted.scores[team] += shift;
    rate_teams(&shifted, standings, up);
    shifted.scores[team] -= 2 * shift;
    rate_teams(&shifted, standings, down);
    return fabsf(up[team] - down[team]) / (2 * shift) + LEAD_WORTH;
}

float lead_of(const Game *game, int team) {
    int teams = game->rules->teams;
    float hands = is_over(game) ? 0 : hands_to_go(game), lead = 0;
    for (int other = 0; other < teams; other++)
        lead += net_score(game, team, hands) - net_score(game, other, hands);
    return lead / (float)(teams - 1);
}

float prospects(const Game *game, int team, float chance) {
    return chance + LEAD_WORTH * lead_of(game, team);
}
