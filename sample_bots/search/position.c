#include "position.h"

/* Of twins, whichever has not been seen yet. */
static Card take(Position *position, Card name) {
    Card card = holds(&position->unseen, name) ? name : name + 1;
    flip(&position->unseen, card);
    return card;
}

static void take_all(Position *position, const Names *names, Cards *into) {
    for (int i = 0; i < names->count; i++) flip(into, take(position, names->cards[i]));
}

static void remove_name(Names *names, Card name) {
    for (int i = 0; i < names->count; i++) {
        if (names->cards[i] != name) continue;
        names->cards[i] = names->cards[--names->count];
        return;
    }
}

static bool is_asked(const Position *position, const Request *request, int own_passes) {
    const Hand *hand = &position->hand;
    if (hand->turn != request->seat || hand->kind != request->kind) return false;
    if (hand->kind == DRAW) return position->seats[hand->turn].size == request->held.count;
    return hand->kind != PASS || own_passes == request->passed.count;
}

/* Other seats' draws and passes are secret, so those only change the sizes of hands. */
static bool replay_bids(Position *position, const Request *request) {
    Hand *hand = &position->hand;
    for (int passes = 0; hand->kind != PLAY && !is_asked(position, request, passes);
         next_turn(hand)) {
        int turn = hand->turn;
        Seat *seat = &position->seats[turn];
        if (hand->kind == DRAW) {
            seat->size++;
        } else if (hand->kind == PASS) {
            passes += turn == request->seat;
            seat->has_passed = true;
            seat->size--;
            position->seats[partner_of(hand->rules, turn)].size++;
        } else if (request->blind[turn]) {
            hand->tally.blind[turn] = true;
            hand->tally.bids[turn] = NIL;
        } else if (hand->kind == BID) {
            if (request->bids[turn] == NO_BID) return false;
            seat->has_bid = true;
            seat->bid = (Clue){*hand, request->bids[turn]};
            hand->tally.bids[turn] = request->bids[turn];
        }
    }
    return true;
}

static void replay_card(Position *position, Card card) {
    Hand *hand = &position->hand;
    Seat *seat = &position->seats[hand->turn];
    seat->plays[seat->play_count++] = (Clue){*hand, card};
    seat->size--;
    flip(&seat->played, card);
    if (hand->place && suit_of(card) != hand->led) seat->suits &= ~(1u << hand->led);
    if (!hand->place && suit_of(card) == SPADES && !hand->may_lead_spades)
        seat->suits &= 1u << SPADES;
    play_card(hand, card);
}

bool read_position(Position *position, const Request *request) {
    const Rules *rules = request->game.rules;
    Hand *hand = &position->hand;
    int own = request->seat, partner = partner_of(rules, own);
    begin_hand(hand, &request->game, request->dealer);
    position->unseen = rules->deck;
    for (int seat = 0; seat < rules->players; seat++)
        position->seats[seat] =
            (Seat){.size = rules->players == 2 ? 0 : rules->tricks, .suits = 15};
    if (!replay_bids(position, request)) return false;

    Names with_partner = request->passed;
    for (int i = 0; i < request->received.count; i++)
        remove_name(&with_partner, request->received.cards[i]);
    for (int i = 0; i < request->plays.count; i++) {
        if (hand->turn == partner) remove_name(&with_partner, request->plays.cards[i]);
        replay_card(position, take(position, request->plays.cards[i]));
    }
    take_all(position, &with_partner, &position->seats[partner].known);
    take_all(position, &request->held, &hand->held[own]);
    take_all(position, &request->discards, &hand->discards[own & 1]);
    position->offered = request->kind == DRAW ? take(position, request->offered) : NO_CARD;
    return hand->turn == own && hand->kind == request->kind;
}
