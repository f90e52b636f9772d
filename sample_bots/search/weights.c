#include "weights.h"

#include <stdio.h>

Weights weights;

bool load_weights(const char *path) {
    static int8_t bytes[ROWS * WIDTH + 1];
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (int i = 0; i < ROWS * WIDTH; i++) ((Row *)&weights)[i / WIDTH].unit[i % WIDTH] = bytes[i];
    return size == ROWS * WIDTH;
}
