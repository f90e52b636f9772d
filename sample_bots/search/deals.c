#include "deals.h"

#include <math.h>
#include <stdlib.h>

#include "bid_policy.h"
#include "card_policy.h"

/* Swaps before the first deal, to forget the shuffle, and between one deal and the next. */
enum { FIRST_SWAPS = 150, NEXT_SWAPS = 6 };

static const float WRONG_COUNT = 0.001f;

/* How closely a seat is expected to follow the policies. A partner is usually this same program.
 * An opponent may be anything, so none of its moves may rule a deal out. */
typedef struct {
    float nil_sharpness, odd_nil, bid_spread, odd_bid;
    float card_sharpness, odd_card, high_of_run;
} Trust;

static const Trust PARTNER = {0.8f, 0.01f, 0.4f, 0.003f, 0.7f, 0.05f, 0.2f};
static const Trust OPPONENT = {0.5f, 0.02f, 0.65f, 0.005f, 0.4f, 0.15f, 0.7f};

static const Trust *trust_in(const HiddenSeat *seat) {
    return seat->is_partner ? &PARTNER : &OPPONENT;
}

static float bid_fit(Deals *deals, HiddenSeat *seat, Cards held) {
    if (!seat->has_bid) return 1;
    const Trust *trust = trust_in(seat);
    Hand *before = &seat->bid.before;
    before->held[before->turn] = held | seat->played;
    BidOpinion opinion;
    weigh_bids(before, &opinion);
    deals->work++;

    unsigned allowed = bids_open(before);
    int bid = seat->bid.move, other = nearest_bid(allowed, plain_bid(&opinion));
    /* A bid has counted its spades. A wrong count is not ruled out, or the walk could not start. */
    if (!(allowed >> bid & 1)) return powf(WRONG_COUNT, (float)abs(bid - other));
    if (!(allowed & (allowed - 1))) return 1;
    opinion.nil = nil_odds(&opinion, allowed);
    float nil = allowed & 1 ? nil_chance(&opinion, trust->nil_sharpness) : 0;
    if (bid == NIL) return nil + trust->odd_nil;
    if (bid == other) opinion.tricks = other == plain_bid(&opinion) ? opinion.tricks : (float)bid;
    /* Many players pass up a nil that the policy would bid. */
    float plain = 1 - nil * (seat->is_partner ? 0.95f : 0.7f);
    return plain * plain_bid_chance(&opinion, bid, trust->bid_spread) + trust->odd_bid;
}

static float card_fit(const Clue *clue, const Trust *trust) {
    CardOpinion opinion;
    float chances[TRICKS];
    weigh_cards(&clue->before, &opinion);
    card_chances(&opinion, trust->card_sharpness, chances);
    for (int i = 0; i < opinion.count; i++) {
        const CardOption *option = &opinion.options[i];
        if (!(option->run & only(clue->move))) continue;
        float fit = chances[i] + trust->odd_card / (float)opinion.count;
        return option->card == clue->move ? fit : fit * trust->high_of_run;
    }
    return 0;
}

static float play_fit(Deals *deals, HiddenSeat *seat, Cards held) {
    float fit = 1;
    for (int i = seat->play_count - 1; i >= 0; i--) {
        Clue *clue = &seat->plays[i];
        held |= only(clue->move);
        clue->before.held[clue->before.turn] = held;
        fit *= card_fit(clue, trust_in(seat));
    }
    deals->work += seat->play_count;
    return fit;
}

static void replay_bids(Deals *deals, const Request *request) {
    Hand *hand = &deals->hand;
    while (is_bidding(hand) && request->tally.bids[hand->turn] != NONE) {
        HiddenSeat *seat = &deals->seats[hand->turn];
        hand->tally.blind[hand->turn] = request->tally.blind[hand->turn];
        seat->has_bid = !hand->tally.blind[hand->turn]; /* a blind bid says nothing of the cards */
        seat->has_bid &= !request->has_passed[hand->turn]; /* nor does one on other cards */
        seat->bid = (Clue){*hand, request->tally.bids[hand->turn]};
        make_bid(hand, seat->bid.move);
    }
}

static void replay_cards(Deals *deals, const Request *request) {
    Hand *hand = &deals->hand;
    for (int i = 0; i < request->play_count; i++) {
        Card card = request->plays[i].card;
        HiddenSeat *seat = &deals->seats[hand->turn];
        seat->plays[seat->play_count++] = (Clue){*hand, card};
        seat->played |= only(card);
        if (hand->place && suit_of(card) != hand->led) seat->possible &= ~whole_suit(hand->led);
        if (!hand->place && suit_of(card) == SPADES && !spades_broken(hand))
            seat->possible &= whole_suit(SPADES);
        play_card(hand, card);
    }
}

void read_position(Deals *deals, const Request *request) {
    deals->hand = new_hand(&request->game, request->dealer);
    deals->dice = (Dice){(uint64_t)request->seed};
    deals->work = 0;
    for (int seat = 0; seat < SEATS; seat++) {
        /* A judge is put in another bot's seat, whose partner may be anything too. */
        bool is_partner = seat == partner_of(request->seat) && !request->judging;
        deals->seats[seat] = (HiddenSeat){.possible = whole_deck, .is_partner = is_partner};
        if (seat != partner_of(request->seat)) deals->seats[seat].possible &= ~request->with_partner;
    }
    replay_bids(deals, request);
    replay_cards(deals, request);
    for (int i = 0; i < request->held_count; i++)
        deals->hand.held[request->seat] |= only(request->held[i]);
}

static int count_cards(Cards cards) { return __builtin_popcountll(cards); }

/* Hall's condition: every group of seats has as many cards open to it as it has room for. */
static bool can_deal(const Deals *deals, const int *room, Cards cards) {
    for (int group = 1; group < 1 << SEATS; group++) {
        Cards open = 0;
        int wanted = 0;
        for (int seat = 0; seat < SEATS; seat++) {
            if (!(group >> seat & 1)) continue;
            open |= deals->seats[seat].possible & cards;
            wanted += room[seat];
        }
        if (count_cards(open) < wanted) return false;
    }
    return true;
}

static void deal_around_voids(Deals *deals) {
    Hand *hand = &deals->hand;
    Cards rest = hand->unplayed & ~hand->held[hand->turn];
    Card cards[SEATS * TRICKS];
    int count = list_cards(rest, cards), room[SEATS];
    shuffle(&deals->dice, cards, count);
    for (int seat = 0; seat < SEATS; seat++) {
        room[seat] = seat == hand->turn ? 0 : TRICKS - deals->seats[seat].play_count;
        if (seat != hand->turn) hand->held[seat] = 0;
    }

    for (int i = 0; i < count; i++) {
        rest ^= only(cards[i]);
        for (int tries = 0, first = roll(&deals->dice, SEATS); tries < SEATS; tries++) {
            int seat = (first + tries) % SEATS;
            if (!room[seat] || !(deals->seats[seat].possible & only(cards[i]))) continue;
            room[seat]--;
            if (can_deal(deals, room, rest)) {
                hand->held[seat] |= only(cards[i]);
                break;
            }
            room[seat]++;
        }
    }
}

static Card any_card(Dice *dice, Cards cards) {
    Card list[TRICKS];
    return list[roll(dice, list_cards(cards, list))];
}

/* Moves cards between two hands, and says whether any could move. */
static bool swap_cards(Deals *deals, const HiddenSeat *a, const HiddenSeat *b, Cards *held) {
    Cards from_a = held[0] & b->possible, from_b = held[1] & a->possible, moved = 0;
    for (int pairs = 1 + roll(&deals->dice, 3); pairs && from_a && from_b; pairs--) {
        moved |= only(any_card(&deals->dice, from_a));
        moved |= only(any_card(&deals->dice, from_b));
        from_a &= ~moved;
        from_b &= ~moved;
    }
    held[0] ^= moved;
    held[1] ^= moved;
    return moved;
}

/* Where each pair of seats has just one suit in common, only a ring of three changes lengths. */
static bool pass_round(Deals *deals, HiddenSeat *const *seats, Cards *held) {
    Cards passed[3];
    for (int i = 0; i < 3; i++) {
        if (!held[i]) return false;
        passed[i] = only(any_card(&deals->dice, held[i]));
        if (!(passed[i] & seats[(i + 1) % 3]->possible)) return false;
    }
    for (int i = 0; i < 3; i++) held[i] ^= passed[i] | passed[(i + 2) % 3];
    return true;
}

static void try_a_swap(Deals *deals) {
    Dice *dice = &deals->dice;
    int first = roll(dice, 3), step = 1 + roll(dice, 2), changed = roll(dice, 8) ? 2 : 3;
    HiddenSeat *seats[3];
    Cards held[3], *dealt[3];
    for (int i = 0; i < 3; i++) {
        int seat = (deals->hand.turn + 1 + (first + i * step) % 3) % SEATS;
        seats[i] = &deals->seats[seat];
        dealt[i] = &deals->hand.held[seat];
        held[i] = *dealt[i];
    }
    if (changed == 2 ? !swap_cards(deals, seats[0], seats[1], held)
                     : !pass_round(deals, seats, held))
        return;

    /* Bids are cheap to weigh, so they get the first chance to refuse. */
    float bid_fits[3], play_fits[3], odds = 1;
    for (int i = 0; i < changed; i++) {
        bid_fits[i] = bid_fit(deals, seats[i], held[i]);
        odds *= bid_fits[i] / seats[i]->bid_fit;
    }
    if (roll_fraction(dice) >= odds) return;
    odds = 1;
    for (int i = 0; i < changed; i++) {
        play_fits[i] = play_fit(deals, seats[i], held[i]);
        odds *= play_fits[i] / seats[i]->play_fit;
    }
    if (roll_fraction(dice) >= odds) return;
    for (int i = 0; i < changed; i++) {
        *dealt[i] = held[i];
        seats[i]->bid_fit = bid_fits[i];
        seats[i]->play_fit = play_fits[i];
    }
}

void first_deal(Deals *deals) {
    deal_around_voids(deals);
    for (int seat = 0; seat < SEATS; seat++) {
        if (seat == deals->hand.turn) continue;
        HiddenSeat *hidden = &deals->seats[seat];
        hidden->bid_fit = bid_fit(deals, hidden, deals->hand.held[seat]);
        hidden->play_fit = play_fit(deals, hidden, deals->hand.held[seat]);
    }
    for (int i = 0; i < FIRST_SWAPS; i++) try_a_swap(deals);
}

void next_deal(Deals *deals) {
    for (int i = 0; i < NEXT_SWAPS; i++) try_a_swap(deals);
}
