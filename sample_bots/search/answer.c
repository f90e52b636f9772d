#include "answer.h"

#include <stdio.h>

#include "chance.h"
#include "search.h"

/* Low enough that a machine several times slower than a modern one still answers in time. */
enum { MOST_WORK_A_MS = 1000 };

typedef void PrintEntry(const Table *table, const Race *race, const Runner *runner);

static void print_value(const Table *table, const Race *race, const Runner *runner) {
    printf("%.4f", stated_chance(&table->rules, chance_after(race, runner)));
}

static void print_outcomes(const Table *table, const Race *race, const Runner *runner) {
    (void)table;
    const Outcomes *outcomes = &runner->outcomes;
    printf("{\"points\":%.2f", points_after(race, runner));
    for (int i = 0; i < OUTCOMES; i++)
        if (outcomes->count[i])
            printf(",\"%s\":%.3f", OUTCOME_NAMES[i], outcomes->sum[i] / outcomes->count[i]);
    printf("}");
}

/* A field with an entry for each move. Cards that play alike share a runner. */
static void print_by_move(const char *name, PrintEntry *print_entry, const Table *table, Kind kind,
                          const Race *race) {
    const char *before = "{";
    printf(",\"%s\":", name);
    for (const Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
        const Option *option = &runner->option;
        int last = NO_CARD, twins = table->rules.twins;
        for (Ranks rest = option->alike ? option->alike : 1; rest; rest &= rest - 1, before = ",") {
            int move = option->alike ? card_of(suit_of(option->move), lowest(rest)) : option->move;
            if ((move | twins) == last) continue;
            last = move | twins;
            fputs(before, stdout);
            print_move(table, kind, move, true);
            printf(":");
            print_entry(table, race, runner);
        }
    }
    printf("}");
}

void print_answer(Json message, const Table *table, const Review *review, long work) {
    static Request request;
    static Position position;
    static Race race;
    if (!read_request(message, table, review, &request) || !read_position(&position, &request)) {
        Json move = json_first(json_get(message, "legal"));
        printf("%.*s", json_length(move), move);
        return;
    }
    long long affordable = (long long)request.time_ms * MOST_WORK_A_MS;
    if (work > affordable) work = (long)affordable;
    int move = search(&position, &request, work, table->judging, &race);
    print_move(table, request.kind, move, false);
    if (table->judging) print_by_move("outcomes", print_outcomes, table, request.kind, &race);
    if (!race.deals) return;
    printf(",\"note\":\"best of %d over %d deals\"", race.count, race.deals);
    print_by_move("values", print_value, table, request.kind, &race);
}
