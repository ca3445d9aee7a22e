// Grouped-query attention over a float16 cache, without repeating keys.
//
// The cache is cut into spans at fixed slots. Each span is scored apart, by whichever thread, and
// the spans are merged in order. So a token's result is the same to the last bit whether it is
// read alone or in a batch, and on any number of threads.
#pragma once

#include <float.h>
#include <string.h>

#include "team.h"

enum { SPAN = 128, TILE_ROWS = 3, TILE_VECTORS = 4 };

typedef struct {
    const float *cos, *sin; // [positions, rotary_dim]
    int heads, kv_heads, head_dim, rotary_dim;
    float scale, eps;
} Geometry;

// The tokens being read. They go to the `count` slots before `end`.
typedef struct {
    int count, end;
    int shared;           // slots that every token sees
    const bool *visible;  // [count, end - shared], for the slots after those
    const int *positions; // [count]
} Batch;

// One layer's part of the cache, and the norms of its heads.
typedef struct {
    Half *keys, *values; // [kv_heads, capacity, head_dim]
    int capacity;
    const float *head_norm; // [heads + kv_heads, head_dim], or NULL
} Memory;

// A query's top score in one span, and its sum of e^(score - top) there.
typedef struct {
    float top, total;
} Softmax;

// A row is a token's query for one head of a group: rows = count * heads / kv_heads.
typedef struct {
    float *queries;   // [kv_heads, rows, head_dim]
    float *mixed;     // [kv_heads, spans, rows, head_dim]: sums of e^(score - top) * value
    Softmax *softmax; // [kv_heads, spans, rows]
} Partials;

static void rotate(const Geometry *g, int position, float *head) {
    int half = g->rotary_dim / 2;
    const float *cos = g->cos + position * g->rotary_dim, *sin = g->sin + position * g->rotary_dim;
#pragma omp simd
    for (int i = 0; i < half; i++) {
        float first = head[i], second = head[half + i];
        head[i] = first * cos[i] - second * sin[i];
        head[half + i] = second * cos[i] + first * sin[i];
    }
}

// Turn one token's [heads + 2 * kv_heads, head_dim] into queries, and into a slot of the cache.
static void place_token(const Geometry *g, const Batch *batch, const Memory *memory, int token,
                        float *qkv, float *queries) {
    int dim = g->head_dim, group = g->heads / g->kv_heads;
    for (int h = 0; h < g->heads + g->kv_heads; h++) {
        float *head = qkv + h * dim;
        if (memory->head_norm) rms_norm(head, memory->head_norm + h * dim, g->eps, dim, head);
        rotate(g, batch->positions[token], head);
    }
    for (int h = 0; h < g->heads; h++) {
        float *query = queries + ((h / group * batch->count + token) * group + h % group) * dim;
        for (int i = 0; i < dim; i += LANES) store(query + i, load(qkv + h * dim + i) * g->scale);
    }
    for (int h = 0; h < g->kv_heads; h++) {
        const float *key = qkv + (g->heads + h) * dim, *value = key + g->kv_heads * dim;
        size_t slot = ((size_t)h * memory->capacity + batch->end - batch->count + token) * dim;
        for (int i = 0; i < dim; i += LANES) {
            store_halves(memory->keys + slot + i, load(key + i));
            store_halves(memory->values + slot + i, load(value + i));
        }
    }
}

// out[dim, SPAN] = keys[size, dim] transposed, repeating the last key. Fetches `values` meanwhile.
static void transpose_keys(const Half *keys, const Half *values, int size, int dim, Half *out) {
    for (int first = 0; first < SPAN; first += 16)
        for (int d = 0; d < dim; d += 8) {
            __m256i rows[8], next[8]; // two 8 x 8 squares side by side
            for (int i = 0; i < 8; i++)
                rows[i] = _mm256_loadu2_m128i(
                    (const __m128i *)(keys + smaller(first + 8 + i, size - 1) * dim + d),
                    (const __m128i *)(keys + smaller(first + i, size - 1) * dim + d));
            for (int line = 0; line < 4; line++)
                __builtin_prefetch(values + first * dim + d * 16 + line * 32);
            for (int shuffle = 0; shuffle < 3; shuffle++) { // three riffles transpose a square
                for (int i = 0; i < 4; i++) {
                    next[2 * i] = _mm256_unpacklo_epi16(rows[i], rows[i + 4]);
                    next[2 * i + 1] = _mm256_unpackhi_epi16(rows[i], rows[i + 4]);
                }
                for (int i = 0; i < 8; i++) rows[i] = next[i];
            }
            for (int i = 0; i < 8; i++)
                _mm256_storeu_si256((__m256i *)(out + (d + i) * SPAN + first), rows[i]);
        }
}

TILE void product_tile(const float *a, int a_stride, const Half *b, int depth, int width, int rows,
                       int vectors, const Half *upcoming, float *out) {
    Floats sums[TILE_ROWS][TILE_VECTORS] = {0};
    for (int k = 0; k < depth; k++) {
        __builtin_prefetch(upcoming + k * width);
        for (int v = 0; v < vectors; v++) {
            Floats column = load_halves(b + k * width + v * LANES);
            for (int r = 0; r < rows; r++)
                sums[r][v] = _mm256_fmadd_ps(splat(a[r * a_stride + k]), column, sums[r][v]);
        }
    }
    for (int r = 0; r < rows; r++)
        for (int v = 0; v < vectors; v++) store(out + r * width + v * LANES, sums[r][v]);
}

// out[rows, width] = a[rows, depth] x b[depth, width]. Fetches as much of `upcoming` meanwhile.
TILE void product(const float *a, int a_stride, const Half *b, int depth, int width, int rows,
                  const Half *upcoming, float *out) {
    int i = 0;
    for (; i + TILE_VECTORS * LANES <= width; i += TILE_VECTORS * LANES)
        product_tile(a, a_stride, b + i, depth, width, rows, TILE_VECTORS, upcoming + i, out + i);
    for (; i < width; i += LANES)
        product_tile(a, a_stride, b + i, depth, width, rows, 1, upcoming + i, out + i);
}

// Replace one row's scores for the span at slot `first` by e^(score - top), or 0 where unseen.
static Softmax weigh(const Batch *batch, int token, int first, float *scores) {
    int size = smaller(SPAN, batch->end - first), unshared = batch->end - batch->shared;
    const bool *visible = batch->visible + (size_t)token * unshared;
    for (int i = larger(batch->shared - first, 0); i < SPAN; i++)
        if (i >= size || !visible[first + i - batch->shared]) scores[i] = -INFINITY;

    Floats tops = splat(-FLT_MAX), totals = splat(0);
    for (int i = 0; i < SPAN; i += LANES) tops = _mm256_max_ps(tops, load(scores + i));
    float top = lane_max(tops);
    for (int i = 0; i < SPAN; i += LANES) {
        Floats weights = exponential(load(scores + i) - top);
        store(scores + i, weights);
        totals += weights;
    }
    return (Softmax){top, lane_sum(totals)};
}

static void attend_span(const Geometry *g, const Batch *batch, const Memory *memory, int kv_head,
                        int span, const Partials *partials) {
    int dim = g->head_dim, group = g->heads / g->kv_heads, rows = batch->count * group;
    int first = span * SPAN, size = smaller(SPAN, batch->end - first);
    size_t slot = ((size_t)kv_head * memory->capacity + first) * dim;
    size_t part = ((size_t)kv_head * divide_up(batch->end, SPAN) + span) * rows;
    const Half *values = memory->values + slot, *next_keys = memory->keys + slot + SPAN * dim;
    _Alignas(CACHE_LINE) Half keys[dim * SPAN];
    _Alignas(CACHE_LINE) float scores[TILE_ROWS * SPAN];

    transpose_keys(memory->keys + slot, values, size, dim, keys);
    for (int row = 0; row < rows; row += TILE_ROWS) {
        int height = smaller(TILE_ROWS, rows - row);
        const float *queries = partials->queries + (kv_head * rows + row) * dim;
        float *mixed = partials->mixed + (part + row) * dim;
        Softmax *softmax = partials->softmax + part + row;
        if (height == 3) product(queries, dim, keys, dim, SPAN, 3, keys, scores);
        else if (height == 2) product(queries, dim, keys, dim, SPAN, 2, keys, scores);
        else product(queries, dim, keys, dim, SPAN, 1, keys, scores);
        for (int r = 0; r < height; r++)
            softmax[r] = weigh(batch, (row + r) / group, first, scores + r * SPAN);
        if (height == 3) product(scores, SPAN, values, size, dim, 3, next_keys, mixed);
        else if (height == 2) product(scores, SPAN, values, size, dim, 2, next_keys, mixed);
        else product(scores, SPAN, values, size, dim, 1, next_keys, mixed);
    }
}

// out[dim] = one query's result, from its partial results, which lie `rows` apart.
static void merge_spans(const Softmax *softmax, const float *mixed, int spans, size_t rows, int dim,
                        float *out) {
    float top = -FLT_MAX, total = 0;
    for (int s = 0; s < spans; s++) top = softmax[s * rows].top > top ? softmax[s * rows].top : top;
    memset(out, 0, dim * sizeof *out);
    for (int s = 0; s < spans; s++) {
        Floats weight = exponential(splat(softmax[s * rows].top - top));
        total += weight[0] * softmax[s * rows].total;
        for (int i = 0; i < dim; i += LANES)
            store(out + i, load(out + i) + weight * load(mixed + s * rows * dim + i));
    }
    for (int i = 0; i < dim; i += LANES) store(out + i, load(out + i) / total);
}

// out[count, heads * head_dim] from qkv[count, (heads + 2 * kv_heads) * head_dim], which is
// overwritten. The new keys and values go into the cache. The whole team calls this.
static void attend(const Geometry *g, const Batch *batch, const Memory *memory, float *qkv,
                   float *out, const Partials *partials, Barrier *barrier) {
    int dim = g->head_dim, group = g->heads / g->kv_heads, rows = batch->count * group;
    int spans = divide_up(batch->end, SPAN), width = (g->heads + 2 * g->kv_heads) * dim;
#pragma omp for schedule(static) nowait
    for (int token = 0; token < batch->count; token++)
        place_token(g, batch, memory, token, qkv + token * width, partials->queries);
    meet(barrier);
#pragma omp for schedule(static) nowait
    for (int task = 0; task < g->kv_heads * spans; task++)
        attend_span(g, batch, memory, task / spans, task % spans, partials);
    meet(barrier);
#pragma omp for schedule(static) nowait
    for (int task = 0; task < batch->count * g->heads; task++) {
        int token = task / g->heads, head = task % g->heads;
        size_t part = (size_t)(head / group) * spans * rows + token * group + head % group;
        merge_spans(partials->softmax + part, partials->mixed + part * dim, spans, rows, dim,
                    out + task * dim);
    }
    meet(barrier);
}
