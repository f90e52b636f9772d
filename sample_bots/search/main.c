/* search: imagines the hidden hands, and plays each of its options out on them. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "blind_nil.h"
#include "four_players.h"
#include "network.h"
#include "other_tables.h"

/* Work is counted in decisions weighed, never in time, so that a seed fixes the move. */
enum { DEFAULT_WORK = 125000 };
/* Low enough that a machine several times slower than a modern one still answers in time. */
enum { MOST_WORK_A_MS = 1000 };

static void print_card(Card card) {
    const char *ranks = suit_of(card) == SPADES ? spade_letters : RANK_LETTERS;
    printf("\"%c%c\"", ranks[rank_of(card)], SUIT_LETTERS[suit_of(card)]);
}

/* A nil is rid of its highest cards, and its partner gives it the lowest. */
static Card card_to_pass(const Request *request) {
    bool is_nil = request->tally.bids[request->seat] == NIL;
    Card choice = NO_CARD;
    for (int i = 0, most = INT_MIN; i < request->held_count; i++) {
        Card card = request->held[i];
        int spade = suit_of(card) == SPADES;
        int merit = is_nil ? rank_of(card) + 3 * spade : -rank_of(card) - 20 * spade;
        if (merit > most) most = merit, choice = card;
    }
    return choice;
}

static void print_values(const Race *race, bool bidding) {
    const char *before = ",\"values\":{";
    for (const Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
        for (Cards rest = bidding ? 1 : runner->alike; rest; rest &= rest - 1, before = ",") {
            fputs(before, stdout);
            if (bidding) printf("\"%d\"", runner->move);
            else print_card(lowest(rest));
            printf(":%.4f", chance_after(race, runner));
        }
    }
    printf("}");
}

static void print_search(const Request *request, bool bidding, long work) {
    long affordable = (long)request->time_ms * MOST_WORK_A_MS;
    if (work > affordable) work = affordable;
    Race race = {.judging = request->judging};
    if (request->game.rules.players == SEATS) search_four_players(request, work, &race);
    else search_other_table(request, work, &race);

    int move = front_runner(&race)->move;
    if (bidding) printf("%d", move);
    else print_card(move);
    if (!race.deals) return;
    printf(",\"note\":\"best of %d over %d deals\"", race.count, race.deals);
    print_values(&race, bidding);
}

static void print_move(Json message, const Rules *rules, bool judging, long work) {
    Json type = json_get(message, "type");
    bool bid = json_is(type, "bid"), blind = json_is(type, "blind"), draw = json_is(type, "draw");
    bool pass = json_is(type, "pass");
    if (!bid && !blind && !draw && !pass && !json_is(type, "play")) {
        Json move = json_first(json_get(message, "legal"));
        printf("%.*s", json_length(move), move);
        return;
    }
    Request request;
    read_request(message, rules, &request);
    request.judging = judging;
    if (blind) printf(should_go_blind(&request) ? "\"blind_nil\"" : "\"look\"");
    else if (draw) printf(worth_keeping(request.offered) ? "\"keep\"" : "\"discard\"");
    else if (pass) print_card(card_to_pass(&request));
    else print_search(&request, bid, work);
}

/* Negative if the arguments make no sense. */
static long read_work(int count, char **arguments) {
    if (count == 1) return DEFAULT_WORK;
    if (count != 3 || strcmp(arguments[1], "--work")) return -1;
    char *end;
    long work = strtol(arguments[2], &end, 10);
    return *end || end == arguments[2] ? -1 : work;
}

int main(int count, char **arguments) {
    long work = read_work(count, arguments);
    if (work < 0) {
        fprintf(stderr, "usage: search [--work N], where N is %d unless given\n", DEFAULT_WORK);
        return 2;
    }
    load_weights();

    Rules rules = {0};
    bool judging = false;
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        if (json_get(line, "legal")) {
            Json id = json_get(line, "id");
            printf("{\"id\":%.*s,\"move\":", json_length(id), id);
            print_move(line, &rules, judging, work);
            printf("}\n");
            fflush(stdout);
        } else if (json_is(json_get(line, "type"), "game_start")) {
            rules = read_rules(json_get(line, "rules"));
            read_deck(json_get(line, "deck"));
            judging = json_is_true(json_get(line, "judging"));
        }
    }
    free(line);
    return 0;
}
