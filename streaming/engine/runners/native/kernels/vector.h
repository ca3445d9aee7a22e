// Arithmetic on rows of floats, eight lanes at a time (AVX2, FMA and F16C).
#pragma once

#if !defined(__AVX2__) || !defined(__FMA__) || !defined(__F16C__)
#error "the kernels need an x86-64 processor with AVX2, FMA and F16C"
#endif

#include <immintrin.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// A function whose constant arguments shape its loops, so that its tile stays in registers.
#define TILE static inline __attribute__((always_inline))

enum { LANES = 8, CACHE_LINE = 64 };

typedef __m256 Floats;
typedef uint16_t Half;

static inline int smaller(int a, int b) { return a < b ? a : b; }
static inline int larger(int a, int b) { return a > b ? a : b; }
static inline int divide_up(int a, int b) { return (a + b - 1) / b; }

static inline Floats splat(float x) { return _mm256_set1_ps(x); }
static inline Floats load(const float *from) { return _mm256_loadu_ps(from); }
static inline void store(float *to, Floats x) { _mm256_storeu_ps(to, x); }

static inline Floats load_halves(const Half *from) {
    return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)from));
}

static inline Floats load_bytes(const int8_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)from)));
}

static inline void store_halves(Half *to, Floats x) {
    _mm_storeu_si128((__m128i *)to, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}

static inline float lane_sum(Floats x) {
    x += _mm256_permute2f128_ps(x, x, 1);
    x += _mm256_permute_ps(x, _MM_SHUFFLE(1, 0, 3, 2));
    return x[0] + x[1];
}

static inline float lane_max(Floats x) {
    x = _mm256_max_ps(x, _mm256_permute2f128_ps(x, x, 1));
    x = _mm256_max_ps(x, _mm256_permute_ps(x, _MM_SHUFFLE(1, 0, 3, 2)));
    return x[0] > x[1] ? x[0] : x[1];
}

// e^x as 2^n * e^r with |r| <= ln(2) / 2. Exactly 0 below -88, and NaN stays NaN.
static inline Floats exponential(Floats x) {
    const float ln2 = 0.69314718f;
    x = _mm256_min_ps(splat(88), _mm256_max_ps(splat(-88), x));
    __m256i n = _mm256_cvtps_epi32(x * (1 / ln2));
    Floats r = x - _mm256_cvtepi32_ps(n) * ln2;
    Floats series = 1.f / 24 + r * (1.f / 120 + r * (1.f / 720));
    series = 1.f + r * (1.f + r * (1.f / 2 + r * (1.f / 6 + r * series)));
    return series * (Floats)_mm256_slli_epi32(_mm256_add_epi32(n, _mm256_set1_epi32(127)), 23);
}

static inline void rms_norm(const float *x, const float *weight, float eps, int size, float *out) {
    Floats squares = splat(0);
    for (int i = 0; i < size; i += LANES) squares += load(x + i) * load(x + i);
    float scale = 1 / sqrtf(lane_sum(squares) / size + eps);
    for (int i = 0; i < size; i += LANES) store(out + i, load(x + i) * scale * load(weight + i));
}

// silu(gate) * up, for x = [gate, up].
static inline void swiglu(const float *x, int size, float *out) {
    for (int i = 0; i < size; i += LANES) {
        Floats gate = load(x + i);
        store(out + i, gate / (1.f + exponential(-gate)) * load(x + size + i));
    }
}

// Magnitudes order as their bits do, and NaN comes last, so rounding cannot hide one.
static inline float largest_magnitude(const float *x, int size) {
    __m256i most = _mm256_setzero_si256();
    for (int i = 0; i < size; i += LANES)
        most = _mm256_max_epi32(most, (__m256i)load(x + i) & _mm256_set1_epi32(INT32_MAX));
    most = _mm256_max_epi32(most, _mm256_permute2x128_si256(most, most, 1));
    most = _mm256_max_epi32(most, _mm256_shuffle_epi32(most, _MM_SHUFFLE(1, 0, 3, 2)));
    most = _mm256_max_epi32(most, _mm256_shuffle_epi32(most, _MM_SHUFFLE(2, 3, 0, 1)));
    return ((Floats)most)[0];
}

// Round x[size] to whole numbers within ±127, and return what one of them stands for.
static inline float round_to_bytes(const float *x, int size, int8_t *out) {
    float largest = largest_magnitude(x, size);
    float inverse = largest > 1e-30f ? INT8_MAX / largest : 0;
    for (int i = 0; i < size; i += LANES) {
        __m256i whole = _mm256_cvtps_epi32(load(x + i) * inverse);
        __m128i shorts =
            _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
        _mm_storel_epi64((__m128i *)(out + i), _mm_packs_epi16(shorts, shorts));
    }
    return largest / INT8_MAX;
}
