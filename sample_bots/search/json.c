#include "json.h"

#include <stdlib.h>
#include <string.h>

int json_length(Json json) {
    const char *at = json;
    bool quoted = false;
    for (int depth = 0; *at; at++) {
        if (*at == '\\' && at[1]) at++;
        else if (*at == '"') quoted = !quoted;
        else if (quoted) continue;
        else if (*at == '[' || *at == '{') depth++;
        else if (depth == 0 && strchr(",:]}", *at)) break;
        else if (*at == ']' || *at == '}') depth--;
    }
    return (int)(at - json);
}

static Json value_after(const char *mark) {
    Json value = mark + 1 + strspn(mark + 1, " \t");
    return strchr("]}", *value) ? NULL : value;
}

Json json_first(Json json) {
    return json && (*json == '[' || *json == '{') ? value_after(json) : NULL;
}

Json json_next(Json json) {
    const char *end = json ? json + json_length(json) : "";
    return *end == ',' || *end == ':' ? value_after(end) : NULL;
}

bool json_is(Json json, const char *word) {
    size_t length = strlen(word);
    return json && *json == '"' && !strncmp(json + 1, word, length) && json[length + 1] == '"';
}

Json json_get(Json object, const char *name) {
    for (Json key = json_first(object); key; key = json_next(json_next(key)))
        if (json_is(key, name)) return json_next(key);
    return NULL;
}

int json_int(Json json, int if_null) { return json && *json != 'n' ? atoi(json) : if_null; }

bool json_is_true(Json json) { return json && *json == 't'; }
