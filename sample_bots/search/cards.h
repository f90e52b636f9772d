/* Cards as bits: a suit takes 16 bits of a set, with its two at the bottom.
 * Under house rules there are up to 16 spades, and the lowest is at the bottom whichever it is. */
#ifndef CARDS_H
#define CARDS_H

#include <stdbool.h>
#include <stdint.h>

typedef int Card;
typedef uint64_t Cards;

enum { CLUBS, DIAMONDS, HEARTS, SPADES, SUITS };
enum { JACK = 9, QUEEN, KING, ACE, RANKS };
enum { NO_CARD = -1 };

#define RANK_LETTERS "23456789TJQKA"
#define SUIT_LETTERS "CDHS"

/* The cards of this game, and the spades' letters from the lowest. */
extern Cards whole_deck;
extern char spade_letters[17];

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }
static inline int clamp(int value, int low, int high) { return min(max(value, low), high); }

static inline Card card_of(int suit, int rank) { return 16 * suit + rank; }
static inline int suit_of(Card card) { return card >> 4; }
static inline int rank_of(Card card) { return card & 15; }
static inline Cards only(Card card) { return (Cards)1 << card; }
static inline Cards whole_suit(int suit) { return (Cards)0xFFFF << 16 * suit; }
static inline unsigned holding(Cards cards, int suit) { return cards >> 16 * suit & 0xFFFF; }
static inline int lowest(Cards cards) { return __builtin_ctzll(cards); }
static inline int highest(Cards cards) { return 63 - __builtin_clzll(cards); }

/* Cards in a holding. A table, because plain x86-64 has no instruction to count bits. */
extern const uint8_t LENGTHS[1 << RANKS];
static inline int length(unsigned ranks) { return LENGTHS[ranks & 0x1FFF] + LENGTHS[ranks >> RANKS]; }

/* Of two identical cards, the later wins. */
static inline bool beats(Card card, Card best) {
    return suit_of(card) == suit_of(best) ? card >= best : suit_of(card) == SPADES;
}

static inline Cards legal_cards(Cards held, int led, bool leading, bool spades_broken) {
    Cards allowed = !leading ? whole_suit(led) : spades_broken ? held : ~whole_suit(SPADES);
    return held & allowed ? held & allowed : held;
}

/* Writes the cards in rising order, and returns how many there are. */
int list_cards(Cards cards, Card *into);

#endif
