#include "cards.h"

Cards whole_deck = UINT64_C(0x1FFF1FFF1FFF1FFF);
char spade_letters[17] = RANK_LETTERS;

/* Each macro adds two bits to the index. */
#define BITS_2(n) n, n + 1, n + 1, n + 2
#define BITS_4(n) BITS_2(n), BITS_2(n + 1), BITS_2(n + 1), BITS_2(n + 2)
#define BITS_6(n) BITS_4(n), BITS_4(n + 1), BITS_4(n + 1), BITS_4(n + 2)
#define BITS_8(n) BITS_6(n), BITS_6(n + 1), BITS_6(n + 1), BITS_6(n + 2)
#define BITS_10(n) BITS_8(n), BITS_8(n + 1), BITS_8(n + 1), BITS_8(n + 2)
#define BITS_12(n) BITS_10(n), BITS_10(n + 1), BITS_10(n + 1), BITS_10(n + 2)

const uint8_t LENGTHS[1 << RANKS] = {BITS_12(0), BITS_12(1)};

int list_cards(Cards cards, Card *into) {
    int count = 0;
    for (; cards; cards &= cards - 1) into[count++] = lowest(cards);
    return count;
}
