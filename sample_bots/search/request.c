#include "request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SUIT_LETTERS[] = "CDHS";
static const char *const KIND_NAMES[KINDS] = {"blind", "draw", "bid", "pass", "play"};
static const char *const CHOICES[][2] = {[BLIND] = {"look", "blind_nil"},
                                         [DRAW] = {"keep", "discard"}};

static int read_int(Json object, const char *name, int if_off) {
    return json_int(json_get(object, name), if_off);
}

static void read_ints(Json array, int *into, int room, int if_null) {
    Json item = json_first(array);
    for (int i = 0; i < room; i++, item = json_next(item)) into[i] = json_int(item, if_null);
}

static int suit_named(Json card) { return (int)(strchr(SUIT_LETTERS, card[2]) - SUIT_LETTERS); }

static Card read_card(Json json, const Table *table) {
    const char *letters = table->letters[suit_named(json)];
    return card_of(suit_named(json), (int)(strchr(letters, json[1]) - letters)
                                         << table->rules.twins);
}

static void read_cards(Json array, const Table *table, Names *names) {
    for (Json item = json_first(array); item && names->count < MAX_DECK; item = json_next(item))
        names->cards[names->count++] = read_card(item, table);
}

static Rules read_rules(Json json) {
    Json bidding = json_get(json, "bidding");
    return (Rules){
        .max_hands = read_int(json, "max_hands", NONE),
        .nil = read_int(json, "nil", 0),
        .bag_penalty = read_int(json, "bag_penalty", 0),
        .blind_nil_behind = read_int(json, "blind_nil_behind", 0),
        .target = read_int(json, "target", NONE),
        .mercy = read_int(json, "mercy", NONE),
        .double_nil = read_int(json, "double_nil", NONE),
        .bag_limit = read_int(json, "bag_limit", NONE),
        .blind_nil = read_int(json, "blind_nil", NONE),
        .failed_nil_tricks_count = json_is(json_get(json, "failed_nil_tricks"), "count"),
        .bidding = json_is(bidding, "mirror")    ? MIRROR
                   : json_is(bidding, "whiz")    ? WHIZ
                   : json_is(bidding, "suicide") ? SUICIDE
                                                 : FREE,
        .min_team_bid = read_int(json, "min_team_bid", 0),
        .nil_pass = read_int(json, "nil_pass", 0),
        .blind_nil_pass = read_int(json, "blind_nil_pass", 0),
        .ten_for_200 = json_is_true(json_get(json, "ten_for_200")),
        .free_spade_leads = !json_is_true(json_get(json, "break_spades")),
        .bars_nil = json_get(json, "allow_nil") && !json_is_true(json_get(json, "allow_nil")),
    };
}

void read_table(Json json, Table *table) {
    Json rules = json_get(json, "rules");
    int ranks[SUITS] = {0};
    *table =
        (Table){.rules = read_rules(rules), .judging = json_is_true(json_get(json, "judging"))};
    for (Json card = json_first(json_get(json, "deck")); card; card = json_next(card))
        table->letters[suit_named(card)][ranks[suit_named(card)]++] = card[1];
    set_table(&table->rules, read_int(rules, "players", 0), ranks);
}

void read_review(Json json, Review *review) {
    Json played = json_get(json, "played"), better = json_get(json, "better");
    *review = (Review){0};
    if (played) snprintf(review->played, sizeof review->played, "%.*s", json_length(played), played);
    if (better) snprintf(review->better, sizeof review->better, "%.*s", json_length(better), better);
    for (int slip = 0; slip < SLIPS; slip++) {
        Json share = json_get(json_get(json, "slips"), SLIP_NAMES[slip]);
        review->slips[slip] = share ? strtof(share, NULL) : 0;
    }
}

static int read_move(Json json, const Table *table, Kind kind) {
    if (!*json) return NO_MOVE;
    if (kind == BID) return json_int(json, NO_MOVE);
    if (kind == BLIND || kind == DRAW) return json_is(json, CHOICES[kind][1]);
    return read_card(json, table);
}

bool read_request(Json json, const Table *table, const Review *review, Request *request) {
    Json offered = json_get(json, "card");
    *request = (Request){
        .game = {.rules = &table->rules, .hands_played = read_int(json, "hand_number", 1) - 1},
        .seat = read_int(json, "seat", 0),
        .dealer = read_int(json, "dealer", 0),
        .seed = read_int(json, "seed", 0),
        .time_ms = read_int(json, "time_ms", INT_MAX),
    };
    while (!json_is(json_get(json, "type"), KIND_NAMES[request->kind]))
        if (++request->kind == KINDS) return false;

    request->played = read_move(review->played, table, request->kind);
    request->better = read_move(review->better, table, request->kind);
    request->slips = review->slips;
    request->offered = offered ? read_card(offered, table) : NO_CARD;
    read_ints(json_get(json, "scores"), request->game.scores, MAX_TEAMS, 0);
    read_ints(json_get(json, "bags"), request->game.bags, MAX_TEAMS, 0);
    read_ints(json_get(json, "bids"), request->bids, MAX_SEATS, NO_BID);
    for (Json seat = json_first(json_get(json, "blind")); seat; seat = json_next(seat))
        request->blind[json_int(seat, 0)] = true;
    read_cards(json_get(json, "hand"), table, &request->held);
    read_cards(json_get(json, "discards"), table, &request->discards);
    read_cards(json_get(json, "passed"), table, &request->passed);
    read_cards(json_get(json, "received"), table, &request->received);
    for (Json trick = json_first(json_get(json, "tricks")); trick; trick = json_next(trick))
        read_cards(json_get(trick, "cards"), table, &request->plays);
    read_cards(json_get(json_get(json, "trick"), "cards"), table, &request->plays);
    return true;
}

void print_move(const Table *table, Kind kind, int move, bool is_key) {
    int suit = suit_of(move), rank = rank_of(move) >> table->rules.twins;
    if (kind == BID) printf(is_key ? "\"%d\"" : "%d", move);
    else if (kind == BLIND || kind == DRAW) printf("\"%s\"", CHOICES[kind][move]);
    else printf("\"%c%c\"", table->letters[suit][rank], SUIT_LETTERS[suit]);
}
