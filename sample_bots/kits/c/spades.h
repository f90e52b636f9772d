/* What strategy.c is given, and what it must provide. No need to edit this. */
#ifndef SPADES_H
#define SPADES_H

#include <limits.h>
#include <stdbool.h>

enum { NIL = 0, JACK = 11, QUEEN, KING, ACE };
enum { MAX_SEATS = 8, MAX_TEAMS = 4, MAX_CARDS = 20 };

/* The protocol's null: a bid not yet made, an option that is off, a seat that there isn't. */
#define NONE INT_MIN

#define SPADES_RANKS "23456789TJQKA"

/* Those, and then the letters of the spades that house rules put above the ace. */
extern char rank_letters[MAX_CARDS];

typedef struct {
    int rank;  /* from 2 to 14; jokers and high deuces go on from 15 */
    char suit; /* 'C', 'D', 'H' or 'S' */
} Card;

typedef struct {
    int count;
    Card at[MAX_CARDS];
} Cards;

typedef struct {
    int leader;
    Cards cards; /* in order of play, the leader's first */
    int winner;  /* NONE until the trick is complete */
} Trick;

typedef struct {
    int players, max_hands, nil, bag_penalty, blind_nil_behind;
    int target, time_limit_s, mercy, double_nil, bag_limit, blind_nil; /* each may be NONE */
    bool failed_nil_tricks_count; /* towards the contract; if not, they are bags */
    bool jokers, ten_for_200, break_spades;
    enum { PLAIN_DEUCES, HIGH_2S, HIGH_2S_AND_2D } deuces;
    enum { FREE, MIRROR, WHIZ, SUICIDE } bidding;
    int min_team_bid, nil_pass, blind_nil_pass; /* each may be NONE */
} Rules;

/* All that your seat may know. What doesn't apply to a decision is empty. */
typedef struct {
    Rules rules;
    Cards legal; /* the cards to choose from */
    int bid_count, legal_bids[MAX_CARDS]; /* or else the bids */
    bool passing;           /* whether this card goes to your partner, and not to a trick */
    Cards passed, received; /* to and from your partner, after a nil */
    int seat, team, teams, dealer, hand_number, time_ms, bank_ms;
    int partner; /* your partner's seat, or NONE where each plays alone */
    int seed;    /* call srand(request->seed), and your games repeat exactly */
    int scores[MAX_TEAMS], bags[MAX_TEAMS];
    Cards hand;          /* by suit, then by rising rank */
    int bids[MAX_SEATS]; /* NONE is not yet made */
    bool blind[MAX_SEATS];
    int taken[MAX_SEATS];
    int trick_count;
    Trick tricks[MAX_CARDS]; /* this hand's finished tricks */
    Trick trick;             /* the one on the table */
    bool spades_broken;
    Card card;      /* two players: the card on offer in the draw */
    Cards discards; /* two players: your own */
} Request;

/* From their spellings: "TH" is the ten of hearts, and "4C AC 9H" is three cards. */
Card card_of(const char *text);
Cards cards_of(const char *text);

/* Whether `card` takes the trick from `best`. Of two identical cards, the later wins. */
bool beats(Card card, Card best);

/* Whether `card` beats all that have been played so far. */
bool would_win(const Trick *trick, Card card);

/* Who is winning the trick on the table, or NONE if you are to lead. */
int winning_seat(const Request *request);

/* House rules allow only some bids. This is nil only if you ask for that, or must. */
int nearest_bid(const Request *request, int tricks);

/* Like printf, for ASCII text that shows beside this move in replays. */
void note(const char *format, ...);
const char *last_note(void);

/* For tests: the first bid of a four-player game. `hand` is like "4C AC 9H". */
Request bid_request(const char *hand);

/* For tests: your turn after the cards in `trick`, which seat 0 led. Everyone bid 3. */
Request play_request(const char *hand, const char *trick);

/* Yours, in strategy.c. */
int bid(const Request *request);
Card play(const Request *request);
bool blind(const Request *request);
bool draw(const Request *request);

#endif
