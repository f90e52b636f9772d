/* Cards as bits. Each suit has a word, with its lowest card at the bottom whatever the deck.
 * With two decks a rank has two bits side by side, and its two cards are called twins. */
#ifndef CARDS_H
#define CARDS_H

#include <stdbool.h>
#include <stdint.h>

/* What a play-out calls must be compiled into it: see policy.c. */
#define INLINE static inline __attribute__((always_inline))

enum { CLUBS, DIAMONDS, HEARTS, SPADES, SUITS };
enum { NO_CARD = -1, MAX_DECK = 104 };

typedef int Card;
typedef uint32_t Ranks;
typedef struct {
    Ranks suit[SUITS];
} Cards;

INLINE int min(int a, int b) { return a < b ? a : b; }
INLINE int max(int a, int b) { return a > b ? a : b; }
INLINE int clamp(int value, int low, int high) { return min(max(value, low), high); }

INLINE Card card_of(int suit, int rank) { return 32 * suit + rank; }
INLINE int suit_of(Card card) { return card >> 5; }
INLINE int rank_of(Card card) { return card & 31; }

INLINE int length(Ranks ranks) { return __builtin_popcount(ranks); }
INLINE int lowest(Ranks ranks) { return __builtin_ctz(ranks); }
INLINE int highest(Ranks ranks) { return 31 - __builtin_clz(ranks); }

INLINE bool holds(const Cards *cards, Card card) {
    return cards->suit[suit_of(card)] >> rank_of(card) & 1;
}

/* Adds the card if it is missing, and otherwise takes it out. */
INLINE void flip(Cards *cards, Card card) { cards->suit[suit_of(card)] ^= 1u << rank_of(card); }

INLINE int count_cards(const Cards *cards) {
    int count = 0;
    for (int suit = 0; suit < SUITS; suit++) count += length(cards->suit[suit]);
    return count;
}

INLINE Cards without(Cards cards, const Cards *others) {
    for (int suit = 0; suit < SUITS; suit++) cards.suit[suit] &= ~others->suit[suit];
    return cards;
}

/* Writes the cards in rising order, and returns how many there are. */
static inline int list_cards(const Cards *cards, Card *into) {
    int count = 0;
    for (int suit = 0; suit < SUITS; suit++)
        for (Ranks rest = cards->suit[suit]; rest; rest &= rest - 1)
            into[count++] = card_of(suit, lowest(rest));
    return count;
}

#endif
