#include "request.h"

#include <string.h>

static int read_int(Json object, const char *name) {
    return json_int(json_get(object, name), NONE);
}

static int read_ints(Json array, int *into, int room) {
    int count = 0;
    for (Json item = json_first(array); item && count < room; item = json_next(item))
        into[count++] = json_int(item, NONE);
    return count;
}

static Card read_card(Json json) {
    static const char suits[] = SUIT_LETTERS, plain[] = RANK_LETTERS;
    if (!json) return NO_CARD;
    const char *ranks = json[2] == 'S' ? spade_letters : plain;
    return card_of((int)(strchr(suits, json[2]) - suits), (int)(strchr(ranks, json[1]) - ranks));
}

static int read_cards(Json array, Card *into) {
    int count = 0;
    for (Json item = json_first(array); item && count < MAX_CARDS; item = json_next(item))
        into[count++] = read_card(item);
    return count;
}

static void read_trick(Json trick, Request *request) {
    Card cards[MAX_CARDS];
    int count = read_cards(json_get(trick, "cards"), cards), leader = read_int(trick, "leader");
    for (int i = 0; i < count; i++) {
        int seat = (leader + i) % request->game.rules.players;
        request->plays[request->play_count++] = (Play){seat, cards[i]};
    }
}

static Cards read_set(Json array) {
    Cards cards = 0;
    for (Json item = json_first(array); item; item = json_next(item)) cards |= only(read_card(item));
    return cards;
}

void read_deck(Json json) {
    if (!json) return;
    int spades = 0;
    for (Json card = json_first(json); card && spades < 16; card = json_next(card))
        if (card[2] == 'S') spade_letters[spades++] = card[1];
    spade_letters[spades] = 0;
    whole_deck = read_set(json);
}

Rules read_rules(Json json) {
    Json bidding = json_get(json, "bidding"), break_spades = json_get(json, "break_spades");
    return (Rules){
        .players = read_int(json, "players"),
        .max_hands = read_int(json, "max_hands"),
        .nil = read_int(json, "nil"),
        .bag_penalty = read_int(json, "bag_penalty"),
        .target = read_int(json, "target"),
        .mercy = read_int(json, "mercy"),
        .double_nil = read_int(json, "double_nil"),
        .bag_limit = read_int(json, "bag_limit"),
        .blind_nil = read_int(json, "blind_nil"),
        .failed_nil_tricks_count = json_is(json_get(json, "failed_nil_tricks"), "count"),
        .bidding = json_is(bidding, "mirror")    ? MIRROR
                   : json_is(bidding, "whiz")    ? WHIZ
                   : json_is(bidding, "suicide") ? SUICIDE
                                                 : FREE,
        .min_team_bid = json_int(json_get(json, "min_team_bid"), 0),
        .ten_for_200 = json_is_true(json_get(json, "ten_for_200")),
        .free_spade_leads = break_spades && !json_is_true(break_spades),
    };
}

void read_request(Json json, const Rules *rules, Request *request) {
    *request = (Request){
        .game = {.rules = *rules, .hands_played = read_int(json, "hand_number") - 1},
        .seat = read_int(json, "seat"),
        .dealer = read_int(json, "dealer"),
        .seed = read_int(json, "seed"),
        .time_ms = read_int(json, "time_ms"),
        .offered = read_card(json_get(json, "card")),
    };
    request->game.teams = read_ints(json_get(json, "scores"), request->game.scores, MAX_TEAMS);
    read_ints(json_get(json, "bags"), request->game.bags, MAX_TEAMS);
    read_ints(json_get(json, "bids"), request->tally.bids, MAX_SEATS);
    read_ints(json_get(json, "taken"), request->tally.taken, MAX_SEATS);
    request->held_count = read_cards(json_get(json, "hand"), request->held);
    request->discard_count = read_cards(json_get(json, "discards"), request->discards);
    for (Json seat = json_first(json_get(json, "blind")); seat; seat = json_next(seat))
        request->tally.blind[json_int(seat, 0)] = true;
    for (Json trick = json_first(json_get(json, "tricks")); trick; trick = json_next(trick))
        read_trick(trick, request);
    read_trick(json_get(json, "trick"), request);
    for (Json seat = json_first(json_get(json, "passers")); seat; seat = json_next(seat))
        request->has_passed[json_int(seat, 0)] = true;
    request->with_partner = read_set(json_get(json, "passed")) & ~read_set(json_get(json, "received"));
    if (json_is(json_get(json, "type"), "bid"))
        for (Json bid = json_first(json_get(json, "legal")); bid; bid = json_next(bid))
            request->legal_bids |= 1u << json_int(bid, 0);
}
