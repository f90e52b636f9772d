/* Reads JSON in place. A value is a pointer to its first character, or NULL if it is missing. */
#ifndef JSON_H
#define JSON_H

#include <stdbool.h>

typedef const char *Json;

/* These two walk an array's items, or an object's keys and values by turns. */
Json json_first(Json json);
Json json_next(Json json);

Json json_get(Json object, const char *name);
bool json_is(Json json, const char *word);
bool json_is_true(Json json);
int json_int(Json json, int if_null);

/* How many characters the value takes up. */
int json_length(Json json);

#endif
