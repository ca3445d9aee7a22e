// The two functions that `native.py` calls. Each returns false if memory ran out.
// `layout.py` mirrors the structures, and `torch_step.py` is the same network in torch.
#include <stdlib.h>

#include "attend.h"
#include "project.h"

// Tokens that go through all layers together: enough to hide reading the weights, and few enough
// for their activations to stay in the processor's caches.
enum { BATCH = 100 };

typedef struct {
    Projection qkv, out, gate_up, down;
    const float *head_norm;
} Layer;

typedef struct {
    const Layer *layers;
    int depth;
    Geometry geometry;
    Projection head;
} Network;

typedef struct {
    Half *keys, *values; // [depth, kv_heads, capacity, head_dim]
    int capacity, length;
} Cache;

typedef struct {
    float *qkv, *mixed, *gate_up;
    InputGroup *tiles;
    Partials partials;
    bool *visible;
    int *positions;
} Scratch;

static size_t reserve(size_t *used, size_t size) {
    size_t offset = *used;
    *used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return offset;
}

// Lay out a read's scratch space from address `base`, and return the address where it ends.
static size_t lay_out(Scratch *s, size_t base, const Network *net, int length, int total) {
    const Layer *layer = net->layers;
    size_t count = smaller(total, BATCH), queries = count * net->geometry.heads;
    size_t spans = divide_up(length + total, SPAN), row = net->geometry.head_dim * sizeof(float);
    size_t tiles = tiles_size(&layer->qkv, count) + tiles_size(&layer->out, count) +
                   tiles_size(&layer->down, count);
    s->qkv = (float *)reserve(&base, count * layer->qkv.outputs * sizeof(float));
    s->mixed = (float *)reserve(&base, queries * row);
    s->gate_up = (float *)reserve(&base, count * layer->gate_up.outputs * sizeof(float));
    s->tiles = (InputGroup *)reserve(&base, tiles);
    s->partials.queries = (float *)reserve(&base, queries * row);
    s->partials.mixed = (float *)reserve(&base, queries * spans * row);
    s->partials.softmax = (Softmax *)reserve(&base, queries * spans * sizeof(Softmax));
    s->visible = (bool *)reserve(&base, count * total * sizeof(bool));
    s->positions = (int *)reserve(&base, count * sizeof(int));
    return base;
}

// The tokens from `first` to `last`: each sees the cache, its ancestors and itself.
static Batch make_batch(const int *parents, int first, int last, int length, const Scratch *s) {
    memset(s->visible, false, (size_t)(last - first) * last);
    for (int token = first; token < last; token++) {
        int position = length - 1;
        for (int seen = token; seen >= 0; seen = parents[seen], position++)
            s->visible[(size_t)(token - first) * last + seen] = true;
        s->positions[token - first] = position;
    }
    return (Batch){last - first, length + last, length, s->visible, s->positions};
}

static void run_batch(const Network *net, const Cache *cache, const Batch *batch, float *hidden,
                      const Scratch *s, Barrier *barrier) {
    const Geometry *g = &net->geometry;
    size_t size = (size_t)g->kv_heads * cache->capacity * g->head_dim;
    for (int i = 0, count = batch->count; i < net->depth; i++) {
        const Layer *layer = net->layers + i;
        Memory memory = {cache->keys + i * size, cache->values + i * size, cache->capacity,
                         layer->head_norm};
        project(&layer->qkv, g->eps, hidden, count, false, s->qkv, s->tiles, barrier);
        attend(g, batch, &memory, s->qkv, s->mixed, &s->partials, barrier);
        project(&layer->out, g->eps, s->mixed, count, true, hidden, s->tiles, barrier);
        project(&layer->gate_up, g->eps, hidden, count, false, s->gate_up, s->tiles, barrier);
        project(&layer->down, g->eps, s->gate_up, count, true, hidden, s->tiles, barrier);
    }
}

// Take hidden[total, width] through every layer, writing keys and values after the cache's end.
bool run_layers(const Network *net, const Cache *cache, float *hidden, const int *parents,
                int total, int threads) {
    Scratch scratch;
    void *space = aligned_alloc(CACHE_LINE, lay_out(&scratch, 0, net, cache->length, total));
    if (!space) return false;
    lay_out(&scratch, (size_t)space, net, cache->length, total);

    int size = divide_up(total, divide_up(total, BATCH)); // even batches, with no short last one
    for (int first = 0; first < total; first += size) {
        int last = smaller(first + size, total);
        Batch batch = make_batch(parents, first, last, cache->length, &scratch);
        float *rows = hidden + (size_t)first * net->head.inputs;
        Barrier barrier = {0};
#pragma omp parallel num_threads(threads)
        run_batch(net, cache, &batch, rows, &scratch, &barrier);
    }
    free(space);
    return true;
}

// logits[count, vocabulary] from hidden[count, width].
bool run_head(const Network *net, const float *hidden, float *logits, int count, int threads) {
    InputGroup *tiles = malloc(tiles_size(&net->head, count));
    if (!tiles) return false;
    Barrier barrier = {0};
#pragma omp parallel num_threads(threads)
    project(&net->head, net->geometry.eps, hidden, count, false, logits, tiles, &barrier);
    free(tiles);
    return true;
}
