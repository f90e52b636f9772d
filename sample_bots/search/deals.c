#include "deals.h"

#include "policy.h"

/* Swaps for each unseen card: to forget the first shuffle, and between one deal and the next. */
static const float FIRST_SWAPS = 8, NEXT_SWAPS = 0.5f;

/* Hall's condition: no group of suits is short of cards for the piles that can hold no other. */
static bool can_deal(const Deals *deals, const int *room, const Cards *cards) {
    for (unsigned suits = 1; suits < 1 << SUITS; suits++) {
        int spare = 0;
        for (int suit = 0; suit < SUITS; suit++)
            spare += (suits >> suit & 1) * length(cards->suit[suit]);
        for (int i = 0; i < deals->pile_count; i++)
            if (!(deals->piles[i].seat->suits & ~suits)) spare -= room[i];
        if (spare < 0) return false;
    }
    return true;
}

static void deal_around_voids(Deals *deals) {
    Cards rest = deals->position->unseen;
    Card cards[MAX_DECK];
    int count = list_cards(&rest, cards), room[MAX_SEATS];
    bool has_voids = false;
    shuffle(&deals->dice, cards, count);
    for (int i = 0; i < deals->pile_count; i++) {
        const Seat *seat = deals->piles[i].seat;
        *deals->piles[i].cards = seat->known;
        room[i] = seat->size - count_cards(&seat->known);
        has_voids |= seat->suits != 15;
    }
    for (const Card *card = cards; card < cards + count; card++) {
        flip(&rest, *card);
        for (int i = 0; i < deals->pile_count; i++) {
            if (!room[i] || !(deals->piles[i].seat->suits >> suit_of(*card) & 1)) continue;
            room[i]--;
            if (!has_voids || can_deal(deals, room, &rest)) {
                flip(deals->piles[i].cards, *card);
                break;
            }
            room[i]++;
        }
    }
}

/* While two players draw, nothing is known of the opponent. So it draws again from a new stock. */
static void draw_again(Deals *deals) {
    Position *position = deals->position;
    Hand *hand = &position->hand;
    Card cards[MAX_DECK];
    int count = list_cards(&position->unseen, cards), draws = position->seats[!hand->turn].size;
    shuffle(&deals->dice, cards, count);
    for (int i = 0, place = 0; i < count; i++) {
        if (i == 2 * draws && hand->kind == DRAW) hand->stock[place++] = (uint8_t)position->offered;
        hand->stock[place++] = (uint8_t)cards[i];
    }
    hand->turn ^= 1;
    hand->held[hand->turn] = hand->discards[hand->turn] = (Cards){0};
    for (hand->drawn = 0; hand->drawn < 2 * draws; deals->work++) {
        Opinion opinion;
        weigh(hand, &opinion);
        draw_card(hand, opinion.options[opinion.favourite].move);
    }
    hand->turn ^= 1;
}

static bool is_drawing(const Hand *hand) { return hand->rules->players == 2 && hand->kind <= DRAW; }

static double fit_before_play(Deals *deals, const Pile *pile) {
    const Hand *hand = &deals->position->hand;
    double fit = bid_fit(pile->seat, hand, pile->trust);
    deals->work += 2 * pile->seat->has_bid;
    if (hand->rules->players > 2 || pile->seat == &deals->discards) return fit;
    Card cards[MAX_DECK];
    for (int i = list_cards(pile->cards, cards); i--;) fit *= deals->keeping_odds[cards[i]];
    return fit;
}

static double fit_in_play(Deals *deals, const Pile *pile) {
    deals->work += pile->seat->play_count;
    return play_fit(pile->seat, &deals->position->hand, pile->trust);
}

/* One that could go from one pile to the other, and is not among `taken`. */
static Card any_card(Dice *dice, const Pile *from, const Pile *to, const Cards *taken) {
    Cards open = without(without(*from->cards, &from->seat->known), taken);
    for (int suit = 0; suit < SUITS; suit++) open.suit[suit] &= -(to->seat->suits >> suit & 1);
    Card cards[MAX_DECK];
    int count = list_cards(&open, cards);
    return count ? cards[roll(dice, count)] : NO_CARD;
}

/* Passes cards round a ring of piles, and says whether any could move. A ring of three is needed
 * where each pair has just one suit in common, for only then can lengths change. */
static bool pass_round(Deals *deals, Pile *const *ring, int size) {
    Cards moved = {0};
    bool has_moved = false;
    for (int rounds = size == 2 ? 1 + roll(&deals->dice, 3) : 1; rounds; rounds--) {
        Card cards[3];
        for (int i = 0; i < size; i++) {
            cards[i] = any_card(&deals->dice, ring[i], ring[(i + 1) % size], &moved);
            if (cards[i] == NO_CARD) return has_moved;
        }
        for (int i = 0; i < size; i++) {
            flip(ring[i]->cards, cards[i]);
            flip(ring[(i + 1) % size]->cards, cards[i]);
            flip(&moved, cards[i]);
        }
        has_moved = true;
    }
    return has_moved;
}

/* Each card of a ring of three must be as easy to pass back, or some deals would be favoured. */
static double ways_to_pass(Pile *const *ring, int size, int step) {
    double ways = 1;
    for (int i = 0; i < size; i++) {
        Cards open = without(*ring[i]->cards, &ring[i]->seat->known);
        int count = 0;
        for (int suit = 0; suit < SUITS; suit++)
            count += (ring[(i + step) % size]->seat->suits >> suit & 1) * length(open.suit[suit]);
        ways *= count;
    }
    return ways;
}

static void try_a_swap(Deals *deals) {
    Dice *dice = &deals->dice;
    int order[MAX_SEATS], size = deals->pile_count > 2 && !roll(dice, 8) ? 3 : 2;
    for (int i = 0; i < deals->pile_count; i++) order[i] = i;
    shuffle(dice, order, deals->pile_count);
    Pile *ring[3], after[3];
    Cards before[3];
    for (int i = 0; i < size; i++) {
        after[i] = *(ring[i] = &deals->piles[order[i]]);
        before[i] = *ring[i]->cards;
    }
    double odds = size == 3 ? ways_to_pass(ring, 3, 1) : 1;
    deals->work++;
    if (!pass_round(deals, ring, size)) return;
    if (size == 3) odds /= ways_to_pass(ring, 3, 2);

    /* Bids are cheap to weigh, so they get the first chance to refuse. */
    for (int i = 0; i < size; i++)
        odds *= (after[i].bid_fit = fit_before_play(deals, ring[i])) / ring[i]->bid_fit;
    bool stands = roll_fraction(dice) < odds;
    odds = 1;
    for (int i = 0; stands && i < size; i++)
        odds *= (after[i].play_fit = fit_in_play(deals, ring[i])) / ring[i]->play_fit;
    stands = stands && roll_fraction(dice) < odds;
    for (int i = 0; i < size; i++) {
        if (stands) *ring[i] = after[i];
        else *ring[i]->cards = before[i];
    }
}

/* For a fixed number of swaps. Stopping by the work spent would favour some deals. */
static void walk(Deals *deals, float swaps_a_card) {
    float cards = (float)count_cards(&deals->position->unseen);
    int swaps = 2 + (int)(deals->outlook.thoroughness * swaps_a_card * cards);
    while (swaps--) try_a_swap(deals);
}

static void add_pile(Deals *deals, Cards *cards, Seat *seat, const Trust *trust) {
    deals->piles[deals->pile_count++] = (Pile){cards, seat, trust, 1, 1};
    deals->has_clues |= seat->has_bid || seat->play_count;
}

static bool has_evidence(const Deals *deals) {
    return deals->has_clues || deals->position->hand.rules->players == 2;
}

void first_deal(Deals *deals, Position *position, int seed, Outlook outlook) {
    Hand *hand = &position->hand;
    const Rules *rules = hand->rules;
    *deals = (Deals){.outlook = outlook, .position = position, .dice = {(uint64_t)seed}};
    if (is_drawing(hand)) return draw_again(deals);

    for (int seat = 0; seat < rules->players; seat++) {
        bool is_partner = seat == partner_of(rules, hand->turn);
        if (seat != hand->turn || hand->kind == BLIND)
            add_pile(deals, &hand->held[seat], &position->seats[seat],
                     is_partner ? &deals->outlook.partner : &deals->outlook.opponent);
    }
    if (rules->players == 2) {
        deals->discards.size = rules->tricks;
        deals->discards.suits = 15;
        keeping_odds(position, deals->keeping_odds);
        add_pile(deals, &hand->discards[!hand->turn], &deals->discards, &OPPONENT);
    }
    deal_around_voids(deals);
    if (!has_evidence(deals)) return;
    for (Pile *pile = deals->piles; pile < deals->piles + deals->pile_count; pile++) {
        pile->bid_fit = fit_before_play(deals, pile);
        pile->play_fit = fit_in_play(deals, pile);
    }
    walk(deals, FIRST_SWAPS);
}

void next_deal(Deals *deals) {
    if (is_drawing(&deals->position->hand)) return draw_again(deals);
    if (!has_evidence(deals)) return deal_around_voids(deals);
    walk(deals, NEXT_SWAPS);
}
