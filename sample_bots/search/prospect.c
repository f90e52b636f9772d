#include "prospect.h"

#include <string.h>

#include "chance.h"

const Prospect *prospect_of(Valuer *valuer, const Hand *hand) {
    Game game = after_hand(hand->game, &hand->tally);
    uint32_t hash = 0;
    for (int each = 0; each < MAX_TEAMS; each++)
        hash = (hash + (uint32_t)game.scores[each]) * 0x9E3779B1u;
    Prospect *prospect = &valuer->kept[(hash >> 16) % KEPT];
    if (prospect->game.rules && !memcmp(prospect->game.scores, game.scores, sizeof game.scores) &&
        !memcmp(prospect->game.bags, game.bags, sizeof game.bags))
        return prospect;
    int team = valuer->team;
    float chances[MAX_TEAMS];
    win_chances(&game, chances);
    float lead = lead_of(&game, team);
    float worth = prospects(&game, team, chances[team]) + valuer->extra * lead;
    *prospect = (Prospect){game, worth, chances[team], lead};
    return prospect;
}
