"""Memory per chat and chats per GPU, in float16. This is arithmetic: it needs no GPU or weights.

python -m benchmarks.memory
"""

from dataclasses import dataclass

GIB = 2**30
FLOAT16 = 2
POOL_SHARE = 0.6  # The default pool's share of what the weights leave free.
MOST_CHATS = 256
OVERHEAD = GIB  # Assumed, for the CUDA context and the embedder.
TRACKER = 0.362e9 * FLOAT16  # Its weights.
GPUS = {"T4": 15, "L4, A10G": 22, "L40S": 44, "A100": 79}  # Usable GiB, rounded down.


@dataclass(frozen=True)
class Model:
    name: str
    parameters: float
    layers: int
    kv_heads: int
    head_size: int
    windows: tuple[int, ...]

    def chat_bytes(self, window: int) -> int:
        return 2 * self.layers * self.kv_heads * self.head_size * FLOAT16 * window

    def chats(self, window: int, gibibytes: int) -> int:
        free = gibibytes * GIB - OVERHEAD - TRACKER - self.parameters * FLOAT16
        return min(MOST_CHATS, int(POOL_SHARE * free // self.chat_bytes(window)))


MODELS = [
    Model("SmolLM2-360M-Instruct", 0.362e9, 32, 5, 64, (2048, 4096)),
    Model("Qwen3-4B-Instruct-2507", 4.02e9, 36, 8, 128, (2048, 4096, 8192)),
]


def main() -> None:
    gpus = [f"{name} ({size} GiB)" for name, size in GPUS.items()]
    rows = [["Model", "Window", "A chat", *gpus], ["---"] * (3 + len(GPUS))]
    for model in MODELS:
        for window in model.windows:
            chats = [str(model.chats(window, size)) for size in GPUS.values()]
            rows.append(
                [model.name, f"{window:,}", f"{model.chat_bytes(window) >> 20:,} MiB", *chats]
            )
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
