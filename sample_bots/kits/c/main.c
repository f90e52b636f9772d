/* Talks to the referee, so that strategy.c only has to play Spades. No need to edit this. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "spades.h"

/* A JSON value is a pointer to its first character, or NULL if it is missing. */
typedef const char *Json;

/* The comma, colon or bracket that follows a value. */
static const char *end_of(Json at) {
    bool quoted = false;
    for (int depth = 0; *at; at++) {
        if (*at == '\\' && at[1]) at++;
        else if (*at == '"') quoted = !quoted;
        else if (quoted) continue;
        else if (*at == '[' || *at == '{') depth++;
        else if (depth == 0 && strchr(",:]}", *at)) break;
        else if (*at == ']' || *at == '}') depth--;
    }
    return at;
}

static Json value_after(const char *mark) {
    Json value = mark + 1 + strspn(mark + 1, " \t");
    return strchr("]}", *value) ? NULL : value;
}

/* These two walk an array's items, or an object's keys and values by turns. */
static Json first(Json json) {
    return json && (*json == '[' || *json == '{') ? value_after(json) : NULL;
}

static Json next(Json json) {
    const char *end = json ? end_of(json) : "";
    return *end == ',' || *end == ':' ? value_after(end) : NULL;
}

static bool is(Json json, const char *word) {
    size_t length = strlen(word);
    return json && *json == '"' && !strncmp(json + 1, word, length) && json[length + 1] == '"';
}

static Json get(Json object, const char *name) {
    for (Json key = first(object); key; key = next(next(key)))
        if (is(key, name)) return next(key);
    return NULL;
}

static int read_int(Json json) {
    return json && *json != 'n' ? atoi(json) : NONE;
}

static int read_ints(Json array, int *into, int room) {
    int count = 0;
    for (Json item = first(array); item && count < room; item = next(item))
        into[count++] = read_int(item);
    return count;
}

static Card read_card(Json json) {
    return card_of(json ? json + 1 : "");
}

static Cards read_cards(Json array) {
    Cards cards = {.count = 0};
    for (Json item = first(array); item && cards.count < MAX_CARDS; item = next(item))
        cards.at[cards.count++] = read_card(item);
    return cards;
}

static Trick read_trick(Json json) {
    return (Trick){
        .leader = read_int(get(json, "leader")),
        .cards = read_cards(get(json, "cards")),
        .winner = read_int(get(json, "winner")),
    };
}

static bool read_flag(Json json) {
    return json && *json == 't';
}

static void read_deck(Json deck) {
    size_t count = strlen(SPADES_RANKS);
    bool above_ace = false;
    for (Json card = first(deck); card && count + 1 < sizeof rank_letters; card = next(card)) {
        if (above_ace) rank_letters[count++] = card[1];
        above_ace |= is(card, "AS");
    }
    rank_letters[count] = 0;
}

static Rules read_rules(Json json) {
    Json deuces = get(json, "deuces"), bidding = get(json, "bidding");
    return (Rules){
        .players = read_int(get(json, "players")),
        .max_hands = read_int(get(json, "max_hands")),
        .nil = read_int(get(json, "nil")),
        .bag_penalty = read_int(get(json, "bag_penalty")),
        .blind_nil_behind = read_int(get(json, "blind_nil_behind")),
        .target = read_int(get(json, "target")),
        .time_limit_s = read_int(get(json, "time_limit_s")),
        .mercy = read_int(get(json, "mercy")),
        .double_nil = read_int(get(json, "double_nil")),
        .bag_limit = read_int(get(json, "bag_limit")),
        .blind_nil = read_int(get(json, "blind_nil")),
        .failed_nil_tricks_count = is(get(json, "failed_nil_tricks"), "count"),
        .jokers = read_flag(get(json, "jokers")),
        .ten_for_200 = read_flag(get(json, "ten_for_200")),
        .break_spades = read_flag(get(json, "break_spades")),
        .deuces = is(deuces, "spades") ? HIGH_2S : is(deuces, "both") ? HIGH_2S_AND_2D : PLAIN_DEUCES,
        .bidding = is(bidding, "mirror")    ? MIRROR
                   : is(bidding, "whiz")    ? WHIZ
                   : is(bidding, "suicide") ? SUICIDE
                                            : FREE,
        .min_team_bid = read_int(get(json, "min_team_bid")),
        .nil_pass = read_int(get(json, "nil_pass")),
        .blind_nil_pass = read_int(get(json, "blind_nil_pass")),
    };
}

static Request read_request(Json json, Rules rules) {
    Json type = get(json, "type"), legal = get(json, "legal");
    Request request = {
        .rules = rules,
        .legal = read_cards(is(type, "play") || is(type, "pass") ? legal : NULL),
        .passing = is(type, "pass"),
        .passed = read_cards(get(json, "passed")),
        .received = read_cards(get(json, "received")),
        .seat = read_int(get(json, "seat")),
        .dealer = read_int(get(json, "dealer")),
        .hand_number = read_int(get(json, "hand_number")),
        .time_ms = read_int(get(json, "time_ms")),
        .bank_ms = read_int(get(json, "bank_ms")),
        .seed = read_int(get(json, "seed")),
        .hand = read_cards(get(json, "hand")),
        .trick = read_trick(get(json, "trick")),
        .spades_broken = read_flag(get(json, "spades_broken")),
        .card = read_card(get(json, "card")),
        .discards = read_cards(get(json, "discards")),
    };
    request.bid_count = read_ints(is(type, "bid") ? legal : NULL, request.legal_bids, MAX_CARDS);
    request.teams = read_ints(get(json, "scores"), request.scores, MAX_TEAMS);
    read_ints(get(json, "bags"), request.bags, MAX_TEAMS);
    read_ints(get(json, "bids"), request.bids, MAX_SEATS);
    read_ints(get(json, "taken"), request.taken, MAX_SEATS);
    for (Json seat = first(get(json, "blind")); seat; seat = next(seat))
        request.blind[read_int(seat)] = true;
    for (Json trick = first(get(json, "tricks")); trick; trick = next(trick))
        request.tricks[request.trick_count++] = read_trick(trick);
    request.team = request.seat % request.teams;
    request.partner = (request.seat + request.teams) % rules.players;
    if (request.partner == request.seat) request.partner = NONE;
    return request;
}

static void write_json(FILE *out, Json json) {
    fwrite(json, 1, (size_t)(end_of(json) - json), out);
}

static void write_move(FILE *out, Json message, Rules rules) {
    Json type = get(message, "type");
    bool wants_a_card = is(type, "play") || is(type, "pass");
    if (!is(type, "bid") && !wants_a_card && !is(type, "blind") && !is(type, "draw")) {
        write_json(out, first(get(message, "legal")));
        return;
    }
    Request request = read_request(message, rules);
    if (is(type, "bid")) {
        fprintf(out, "%d", bid(&request));
    } else if (wants_a_card) {
        Card card = play(&request);
        bool is_rank = card.rank >= 2 && card.rank < 2 + (int)strlen(rank_letters);
        char rank = is_rank ? rank_letters[card.rank - 2] : '?';
        char suit = card.suit >= 'A' && card.suit <= 'Z' ? card.suit : '?';
        fprintf(out, "\"%c%c\"", rank, suit);
    } else if (is(type, "blind")) {
        fputs(blind(&request) ? "\"blind_nil\"" : "\"look\"", out);
    } else {
        fputs(draw(&request) ? "\"keep\"" : "\"discard\"", out);
    }
}

static void write_note(FILE *out) {
    fputs(",\"note\":\"", out);
    for (const unsigned char *c = (const unsigned char *)last_note(); *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\') fprintf(out, "\\u%04x", *c);
        else fputc(*c < 128 ? *c : '?', out); /* broken UTF-8 would be a fault */
    }
    fputc('"', out);
    note("%s", "");
}

/* Like getline, which Windows lacks. False at the end of the input. */
static bool read_line(char **line, size_t *size) {
    size_t used = 0;
    do {
        if (used + 1 >= *size && !(*line = realloc(*line, *size = 2 * *size + 4096))) abort();
        if (!fgets(*line + used, (int)(*size - used), stdin)) break;
        used += strlen(*line + used);
    } while (used && (*line)[used - 1] != '\n');
    return used > 0;
}

int main(void) {
    /* Replies get standard output to themselves, and printf goes to the log. */
    FILE *replies = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);

    Rules rules = {.players = 4};
    char *line = NULL;
    size_t size = 0;
    while (read_line(&line, &size)) {
        if (get(line, "legal")) {
            fputs("{\"id\":", replies);
            write_json(replies, get(line, "id"));
            fputs(",\"move\":", replies);
            write_move(replies, line, rules);
            if (*last_note()) write_note(replies);
            fputs("}\n", replies);
            fflush(replies);
        } else if (is(get(line, "type"), "game_start")) {
            rules = read_rules(get(line, "rules"));
            read_deck(get(line, "deck"));
        }
    }
    free(line);
    return 0;
}
