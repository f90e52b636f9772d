/* The quickest four-player bot there can be: it answers each request with its first legal card.
   It bids 3, so that games reach the target. */
#define _GNU_SOURCE
#include <string.h>
#include <unistd.h>

static char input[1 << 16];

static void answer(const char *line, const char *end) {
    /* `legal` is the last field, so the last bracket opens it. */
    const char *legal = end;
    while (legal > line && *legal != '[') legal--;
    if (legal - line < 8 || memcmp(legal - 8, "\"legal\":", 8)) {
        /* A notice, or a request of `arena check`, which adds fields. */
        if (!(legal = memmem(line, end - line, "\"legal\":[", 9))) return;
        legal += 8;
    }

    char reply[64] = "{\"id\":", *out = reply + 6;
    for (const char *id = strchr(line, ',') + 6; *id != ','; id++) *out++ = *id;
    memcpy(out, ",\"move\":", 8);
    out += 8;
    if (legal[1] == '"')
        for (legal++; *legal != ',' && *legal != ']'; legal++) *out++ = *legal;
    else
        *out++ = '3';
    *out++ = '}';
    *out++ = '\n';
    if (write(1, reply, out - reply) < 0) _exit(0);
}

int main(void) {
    size_t held = 0;
    ssize_t got;
    while ((got = read(0, input + held, sizeof input - held)) > 0) {
        char *line = input, *end, *stop = input + held + got;
        for (; (end = memchr(line, '\n', stop - line)); line = end + 1) answer(line, end);
        held = stop - line;
        memmove(input, line, held);
    }
    return 0;
}
