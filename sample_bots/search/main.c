/* search: imagines the hidden cards, and plays each of its options out on them. */
#define _POSIX_C_SOURCE 200809L

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chance.h"
#include "search.h"
#include "weights.h"

/* Work is counted in decisions weighed, never in time, so that a seed fixes the move. */
enum { DEFAULT_WORK = 140000 };
/* Low enough that a machine several times slower than a modern one still answers in time. */
enum { MOST_WORK_A_MS = 1000 };

static void print_values(const Table *table, Kind kind, const Race *race) {
    const char *before = ",\"values\":{";
    for (const Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
        const Option *option = &runner->option;
        int last = NO_CARD, twins = table->rules.twins;
        for (Ranks rest = option->alike ? option->alike : 1; rest; rest &= rest - 1, before = ",") {
            int move = option->alike ? card_of(suit_of(option->move), lowest(rest)) : option->move;
            if ((move | twins) == last) continue;
            last = move | twins;
            fputs(before, stdout);
            print_move(table, kind, move, true);
            printf(":%.4f", stated_chance(&table->rules, chance_after(race, runner)));
        }
    }
    printf("}");
}

static void print_answer(Json message, const Table *table, long work) {
    static Request request;
    static Position position;
    static Race race;
    if (!read_request(message, table, &request) || !read_position(&position, &request)) {
        Json move = json_first(json_get(message, "legal"));
        printf("%.*s", json_length(move), move);
        return;
    }
    long long affordable = (long long)request.time_ms * MOST_WORK_A_MS;
    search(&position, request.seed, work < affordable ? work : (long)affordable, table->judging, &race);
    print_move(table, request.kind, front_runner(&race)->option.move, false);
    if (!race.deals) return;
    printf(",\"note\":\"best of %d over %d deals\"", race.count, race.deals);
    print_values(table, request.kind, &race);
}

/* Negative if the arguments make no sense. */
static long read_work(int count, char **arguments) {
    if (count == 1) return DEFAULT_WORK;
    if (count != 3 || strcmp(arguments[1], "--work")) return -1;
    char *end;
    long work = strtol(arguments[2], &end, 10);
    return *end || end == arguments[2] ? -1 : work;
}

static void load_table(const char *folder, int players) {
    static int loaded;
    char path[4096];
    snprintf(path, sizeof path, "%s/weights/%d-players.bin", folder, players);
    if (players != loaded && !load_weights(path)) {
        fprintf(stderr, "%s is missing, or was trained for other facts. Run training/train.sh.\n",
                path);
        exit(1);
    }
    loaded = players;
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

int main(int count, char **arguments) {
    long work = read_work(count, arguments);
    if (work < 0) {
        fprintf(stderr, "usage: search [--work N], where N is %d unless given\n", DEFAULT_WORK);
        return 2;
    }
    const char *folder = dirname(arguments[0]);
    Table table = {0};
    char *line = NULL;
    size_t size = 0;
    while (read_line(&line, &size)) {
        if (json_get(line, "legal")) {
            Json id = json_get(line, "id");
            printf("{\"id\":%.*s,\"move\":", json_length(id), id);
            print_answer(line, &table, work);
            printf("}\n");
            fflush(stdout);
        } else if (json_is(json_get(line, "type"), "game_start")) {
            read_table(line, &table);
            load_table(folder, table.rules.players);
        }
    }
    free(line);
    return 0;
}
