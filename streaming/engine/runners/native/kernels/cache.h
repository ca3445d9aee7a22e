// One chat's keys and values: [spans, layers, kv_heads] pages, each for SPAN slots of one head.
// Spans come first, so a chat touches only as much memory as it has tokens.
//
// Values are rounded once, so 8 bits serve. Keys are rounded again at each eviction, and keep 16.
#pragma once

#include "vector.h"

enum { SPAN = 64 };

typedef struct {
    const float *cos, *sin; // [positions, rotary_dim]
    int layers, heads, kv_heads, head_dim, rotary_dim;
    float scale, eps;
} Geometry;

typedef struct {
    Half *keys;     // [head_dim, SPAN]: transposed, so that a query meets many at once
    float *scales;  // [SPAN], of the values
    int8_t *values; // [SPAN, head_dim]
} Page;

static inline size_t page_size(int head_dim) {
    return SPAN * (head_dim * (sizeof(Half) + sizeof(int8_t)) + sizeof(float));
}

// The page that holds `slot`. Here and below, `head` counts the key heads of all layers.
static inline Page page_at(const Geometry *g, char *cache, int head, int slot) {
    size_t index = (size_t)(slot / SPAN) * g->layers * g->kv_heads + head;
    Half *keys = (Half *)(cache + index * page_size(g->head_dim));
    float *scales = (float *)(keys + g->head_dim * SPAN);
    return (Page){keys, scales, (int8_t *)(scales + SPAN)};
}

static void write_slot(const Geometry *g, char *cache, int head, int slot, const float *key,
                       const float *value) {
    int dim = g->head_dim, column = slot % SPAN;
    Page page = page_at(g, cache, head, slot);
    Half halves[dim];
    for (int i = 0; i < dim; i += LANES) store_halves(halves + i, load(key + i));
    for (int i = 0; i < dim; i++) page.keys[i * SPAN + column] = halves[i];
    page.scales[column] = round_to_bytes(value, dim, page.values + column * dim);
}

// Turn `count` keys' pair of channels, x and y, by one angle.
static void turn_channels(Half *x, Half *y, int count, float cos, float sin) {
    Half first[SPAN] = {0}, second[SPAN] = {0};
    memcpy(first, x, count * sizeof *x);
    memcpy(second, y, count * sizeof *y);
    for (int i = 0; i < count; i += LANES) {
        Floats a = load_halves(first + i), b = load_halves(second + i);
        store_halves(first + i, a * cos - b * sin);
        store_halves(second + i, b * cos + a * sin);
    }
    memcpy(x, first, count * sizeof *x);
    memcpy(y, second, count * sizeof *y);
}

// Slots that go to another cache, or elsewhere in their own.
typedef struct {
    char *source, *target;
    int from, to, count;
    const float *cos, *sin; // [rotary_dim / 2], of the angles between the two places
} Move;

static void move_head(const Geometry *g, const Move *move, int head, bool rotates) {
    int dim = g->head_dim, pairs = rotates && move->from != move->to ? g->rotary_dim / 2 : 0;
    bool backwards = move->to > move->from; // Or slots would be overwritten before they moved.
    for (int left = move->count, count; left > 0; left -= count) {
        int next = backwards ? left - 1 : move->count - left;
        int a = (move->from + next) % SPAN, b = (move->to + next) % SPAN;
        count = smaller(left, backwards ? smaller(a, b) + 1 : SPAN - larger(a, b));
        int first = backwards ? left - count : next;
        int from = (move->from + first) % SPAN, to = (move->to + first) % SPAN;
        Page old = page_at(g, move->source, head, move->from + first);
        Page new = page_at(g, move->target, head, move->to + first);
        memmove(new.scales + to, old.scales + from, count * sizeof(float));
        memmove(new.values + to * dim, old.values + from * dim, count * dim);
        for (int i = 0; i < dim; i++)
            memmove(new.keys + i * SPAN + to, old.keys + i * SPAN + from, count * sizeof(Half));
        for (int i = 0; i < pairs; i++)
            turn_channels(new.keys + i * SPAN + to, new.keys + (pairs + i) * SPAN + to, count,
                          move->cos[i], move->sin[i]);
    }
}
