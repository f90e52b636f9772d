/* search: imagines the hidden cards, and plays each of its options out on them. */
#define _POSIX_C_SOURCE 200809L

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "answer.h"
#include "weights.h"

/* Work is counted in decisions weighed, never in time, so that a seed fixes the move. */
enum { DEFAULT_WORK = 140000 };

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
    Review review = {0};
    char *line = NULL;
    size_t size = 0;
    while (read_line(&line, &size)) {
        if (json_get(line, "legal")) {
            Json id = json_get(line, "id");
            printf("{\"id\":%.*s,\"move\":", json_length(id), id);
            print_answer(line, &table, &review, work);
            review = (Review){0};
            printf("}\n");
            fflush(stdout);
        } else if (json_is(json_get(line, "type"), "review")) {
            read_review(line, &review);
        } else if (json_is(json_get(line, "type"), "game_start")) {
            read_table(line, &table);
            load_table(folder, table.rules.players);
        }
    }
    free(line);
    return 0;
}
