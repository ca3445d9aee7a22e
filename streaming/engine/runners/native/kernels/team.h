// The threads of one read. They are torch's own OpenMP threads, but they meet at a barrier of
// ours: a token takes hundreds of meetings, and GNU OpenMP sleeps at each one as soon as a second
// Python thread has used torch, which any server does.
#pragma once

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>

#include "vector.h"

enum { SPINS_BEFORE_YIELDING = 2000 };

typedef struct {
    _Alignas(CACHE_LINE) atomic_uint arrived;
    _Alignas(CACHE_LINE) atomic_uint round;
} Barrier;

static void meet(Barrier *barrier) {
    unsigned round = barrier->round;
    if (++barrier->arrived == (unsigned)omp_get_num_threads()) {
        barrier->arrived = 0;
        barrier->round++;
    }
    for (int spins = 0; barrier->round == round;) {
        if (spins++ < SPINS_BEFORE_YIELDING) _mm_pause();
        else sched_yield();
    }
}
