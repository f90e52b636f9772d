/* What the end of a hand is worth to one team. */
#ifndef PROSPECT_H
#define PROSPECT_H

#include "hand.h"

typedef struct {
    Game game; /* after the hand */
    float prospects, chance, lead;
} Prospect;

/* Most hands end in one of a few scores, so what each is worth is kept. */
enum { KEPT = 512 };

/* Begin with `kept` all zeros. Each point of lead is worth `extra` more of a win than usual. */
typedef struct {
    int team;
    float extra;
    Prospect kept[KEPT];
} Valuer;

/* For a finished hand. The answer lasts until the next call. */
const Prospect *prospect_of(Valuer *valuer, const Hand *hand);

#endif
