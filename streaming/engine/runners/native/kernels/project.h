// Matrix products of int8 weights and int16 activations, both scaled in groups of 64 inputs.
//
// Small models have outlying activations that 8 bits cannot hold. 16 bits cost nothing more:
// one instruction multiplies 16 pairs, twice as many as in float32.
#pragma once

#include <string.h>

#include "team.h"

enum {
    GROUP = 64,        // inputs that share a scale; 64 * 127 * 32767 fits in an int32
    PANEL = 2 * LANES, // outputs computed together
    TILE_TOKENS = 5,   // tokens computed together
    PREFETCH_BLOCKS = 2,
};

typedef struct {
    Half largest[PANEL]; // the magnitude that 127 stands for
    int8_t pairs[GROUP / 2][PANEL][2];
} WeightBlock;

typedef struct {
    int16_t values[GROUP];
    float scale;
} InputGroup;

typedef struct {
    const WeightBlock *blocks; // [panels, groups], padded with zeros
    const float *bias;         // [panels * PANEL], or NULL
    const float *norm;         // [inputs], the weight of an RMS norm applied first, or NULL
    int inputs, outputs;
    bool gated; // the input is [gate, up], each of `inputs` values
} Projection;

static void quantise(const float *x, InputGroup *out) {
    // Magnitudes order as their bits do, and NaN comes last, so it reaches the logits.
    int32_t bits[GROUP], most = 0;
    memcpy(bits, x, sizeof bits);
    for (int i = 0; i < GROUP; i++) most = larger(most, bits[i] & INT32_MAX);
    float largest;
    memcpy(&largest, &most, sizeof largest);

    float inverse = largest > 1e-30f ? INT16_MAX / largest : 0;
    for (int i = 0; i < GROUP; i += 2 * LANES) {
        __m256i packed = _mm256_packs_epi32(_mm256_cvtps_epi32(load(x + i) * inverse),
                                            _mm256_cvtps_epi32(load(x + i + LANES) * inverse));
        packed = _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
        _mm256_storeu_si256((__m256i *)(out->values + i), packed);
    }
    out->scale = largest / (INT16_MAX * INT8_MAX);
}

// Normalise or gate one token's input, and quantise it into its column of a tile.
static void prepare_input(const Projection *p, float eps, const float *x, InputGroup *column) {
    int groups = divide_up(p->inputs, GROUP);
    float row[groups * GROUP];
    if (p->norm) rms_norm(x, p->norm, eps, p->inputs, row);
    else if (p->gated) swiglu(x, p->inputs, row);
    else memcpy(row, x, p->inputs * sizeof *x);
    memset(row + p->inputs, 0, sizeof row - p->inputs * sizeof *x);
    for (int g = 0; g < groups; g++) quantise(row + g * GROUP, column + g * TILE_TOKENS);
}

static inline __m256i add_products(__m256i sums, __m256i weights, __m256i inputs) {
    // As an intrinsic, the compiler would regroup these sums and run out of registers.
    __asm__("vpaddd %1, %0, %0" : "+x"(sums) : "x"(_mm256_madd_epi16(weights, inputs)));
    return sums;
}

// totals[tokens, PANEL] += tile[groups, tokens] x panel[groups]
TILE void multiply_tile(const WeightBlock *panel, const InputGroup *tile, int groups, int tokens,
                        const char *upcoming, Floats totals[][2]) {
    for (int g = 0; g < groups; g++, panel++, tile += TILE_TOKENS, upcoming += sizeof *panel) {
        __m256i sums[TILE_TOKENS][2] = {0};
#pragma GCC unroll 8
        for (int i = 0; i < GROUP / 2; i++) {
            const __m128i *pairs = (const __m128i *)panel->pairs[i];
            __m256i low = _mm256_cvtepi8_epi16(_mm_loadu_si128(pairs));
            __m256i high = _mm256_cvtepi8_epi16(_mm_loadu_si128(pairs + 1));
            __builtin_prefetch(upcoming + i * sizeof panel->pairs[i]);
            for (int t = 0; t < tokens; t++) {
                __m256i x = _mm256_broadcastd_epi32(_mm_loadu_si32(tile[t].values + 2 * i));
                sums[t][0] = add_products(sums[t][0], low, x);
                sums[t][1] = add_products(sums[t][1], high, x);
            }
        }
        for (int t = 0; t < tokens; t++)
            for (int v = 0; v < 2; v++) {
                Floats scale = load_halves(panel->largest + v * LANES) * tile[t].scale;
                totals[t][v] = _mm256_fmadd_ps(_mm256_cvtepi32_ps(sums[t][v]), scale, totals[t][v]);
            }
    }
}

// Fill in PANEL columns of out[count, outputs], fetching the next weights meanwhile.
static void multiply_panel(const Projection *p, int index, const InputGroup *tiles, int count,
                           bool add, float *out) {
    int groups = divide_up(p->inputs, GROUP), first = index * PANEL;
    int width = smaller(PANEL, p->outputs - first);
    const WeightBlock *panel = p->blocks + (size_t)index * groups;
    const char *upcoming = (const char *)(panel + PREFETCH_BLOCKS);
    for (int token = 0; token < count; token += TILE_TOKENS) {
        const InputGroup *tile = tiles + token * groups;
        int tokens = smaller(TILE_TOKENS, count - token);
        Floats totals[TILE_TOKENS][2];
        for (int t = 0; t < tokens; t++)
            for (int v = 0; v < 2; v++)
                totals[t][v] = p->bias ? load(p->bias + first + v * LANES) : splat(0);
        switch (tokens) {
        case 1: multiply_tile(panel, tile, groups, 1, upcoming, totals); break;
        case 2: multiply_tile(panel, tile, groups, 2, upcoming, totals); break;
        case 3: multiply_tile(panel, tile, groups, 3, upcoming, totals); break;
        case 4: multiply_tile(panel, tile, groups, 4, upcoming, totals); break;
        default: multiply_tile(panel, tile, groups, TILE_TOKENS, upcoming, totals);
        }
        for (int t = 0; t < tokens; t++) {
            float *to = out + (size_t)(token + t) * p->outputs + first, *from = (float *)totals[t];
            for (int i = 0; i < width; i++) to[i] = add ? to[i] + from[i] : from[i];
        }
    }
}

// Inputs are kept in tiles: [count / TILE_TOKENS, groups, TILE_TOKENS].
static size_t tiles_size(const Projection *p, int count) {
    return sizeof(InputGroup) * divide_up(p->inputs, GROUP) * (count + TILE_TOKENS);
}

// out[count, outputs] = p(x[count, inputs]), or += with `add`. The whole team calls this.
static void project(const Projection *p, float eps, const float *x, int count, bool add,
                    float *out, InputGroup *tiles, Barrier *barrier) {
    int groups = divide_up(p->inputs, GROUP), width = p->gated ? 2 * p->inputs : p->inputs;
#pragma omp for schedule(static) nowait
    for (int token = 0; token < count; token++) {
        InputGroup *tile = tiles + token / TILE_TOKENS * groups * TILE_TOKENS;
        prepare_input(p, eps, x + (size_t)token * width, tile + token % TILE_TOKENS);
    }
    meet(barrier);
#pragma omp for schedule(static) nowait
    for (int panel = 0; panel < divide_up(p->outputs, PANEL); panel++)
        multiply_panel(p, panel, tiles, count, add, out);
    meet(barrier);
}
