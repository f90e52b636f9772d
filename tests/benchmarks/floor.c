/* The pipe floor: a 420-byte line to a child and a short answer back, with no work between.
   Usage: floor ROUND_TRIPS. Prints microseconds per round trip. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}

int main(int argc, char **argv) {
    static const char reply[] = "{\"id\":12345,\"move\":\"9H\"}\n";
    char line[420], buffer[4096];
    int down[2], up[2];
    if (argc != 2 || pipe(down) || pipe(up)) return 1;
    long trips = atol(argv[1]);

    if (fork() == 0) {
        close(down[1]);
        while (read(down[0], buffer, sizeof buffer) > 0)
            if (write(up[1], reply, sizeof reply - 1) < 0) break;
        return 0;
    }
    memset(line, 'x', sizeof line);
    line[sizeof line - 1] = '\n';
    double start = now();
    for (long i = 0; i < trips; i++)
        if (write(down[1], line, sizeof line) < 0 || read(up[0], buffer, sizeof buffer) <= 0)
            return 1;
    printf("%f\n", (now() - start) / trips);
    return 0;
}
