"""Longplay, llama.cpp, ik_llama.cpp and stock `generate` on one model, with the same threads."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

import torch
from transformers import AutoModelForCausalLM

from benchmarks.speed.contenders import Job, Longplay, Peer, Stock
from benchmarks.speed.crowd import DEPTH, Crowd
from benchmarks.speed.gguf_files import gguf_file
from benchmarks.speed.ik import IkLlama
from benchmarks.speed.llama import LlamaCpp
from benchmarks.speed.models import parser_for, stored_model
from benchmarks.speed.race import LONGPLAY, describe, medians, race, read_bandwidth
from benchmarks.speed.table import print_table
from streaming.engine.hub import locate
from streaming.engine.loading import load_engine
from streaming.engine.runners.native.runner import NativeRunner
from streaming.engine.threads import favour_the_loop, on_own_thread
from streaming.settings import Settings

READ, WRITE, CHATS = 512, 33, 8
TITLES = ("Read, tokens/s", "Decode, tokens/s", f"{CHATS} chats, tokens/s")

Rates = dict[str, float]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--quantize", default="auto")
    parser.add_argument("--llama", nargs="*", default=["Q4_0", "Q4_0+flash"])
    parser.add_argument("--ik-bench", type=Path, help="the llama-bench program of ik_llama.cpp")
    parser.add_argument(
        "--ik", nargs="*", default=["Q4_0+q8_0", "IQ4_XS+q8_0"], help="weights+cache"
    )
    parser.add_argument("--crowd-write", type=int, default=100, help="for each chat; 0 skips it")
    parser.add_argument("--stock", action="store_true", help="needs the float32 model's memory")
    options = parser.parse_args()

    settings = Settings(model=options.model, quantize=options.quantize)
    engine, model = on_own_thread(lambda: load_engine(settings)), stored_model(options.model)
    if not isinstance(runner := engine.runner, NativeRunner):
        raise SystemExit("the CPU kernels do not serve this model here")
    text = engine.vocabulary.encode(options.book.read_text(encoding="utf-8")[:100_000])
    llamas = {}
    for setting in options.llama:
        kind, _, flash = setting.partition("+")
        file = gguf_file(model, kind, options.folder)
        llamas[f"llama.cpp {setting}"] = LlamaCpp(file, text, 1024, bool(flash), CHATS)
    peers: dict[str, Peer] = dict(llamas)
    for setting in options.ik if options.ik_bench else ():
        kind, _, cache = setting.partition("+")
        file = gguf_file(model, kind, options.folder)
        peers[f"ik_llama.cpp {setting}"] = IkLlama(options.ik_bench, file, cache or "f16")

    longplay = Longplay(engine, text, CHATS)
    favour_the_loop(longplay.service)
    longplay.fill(0)
    for peer in llamas.values():
        peer.run(Job(0, 8, 2))
    reads = race(lambda: longplay.run(READ, 1), peers, options.rounds)
    longplay.fill(DEPTH - 50)
    decodes = race(lambda: longplay.run(12, WRITE), peers, options.rounds)
    bandwidth = on_own_thread(read_bandwidth)
    rates = [medians(reads, "read_rate"), medians(decodes, "decode_rate")]
    write, rounds = options.crowd_write, options.rounds
    rates.append(_crowds(Crowd(longplay, text, CHATS), llamas, write, rounds) if write else {})
    for peer in llamas.values():
        peer.close()
    if options.stock:
        stock = Stock(_float32(options.model), text)
        rates[0]["stock generate"] = stock.run(reads[LONGPLAY][0].job).read_rate
        rates[1]["stock generate"] = stock.run(decodes[LONGPLAY][0].job).decode_rate

    instructions = runner.kernels.build.instructions.decode()
    print(f"{engine.name} at {runner.bits} bits, {instructions}, {torch.get_num_threads()} threads")
    print(f"Read: {describe(reads)}\nDecode: {describe(decodes)}")
    moved = rates[1][LONGPLAY] * (runner.weight_bytes + DEPTH * runner.token_bytes)
    print(f"Decoding reads {moved / 1e9:.1f} GB/s; a plain sum reads {bandwidth / 1e9:.1f}\n")
    print_table(["", *TITLES, "Ratio to one chat"], _rows(rates))


def _crowds(crowd: Crowd, llamas: Mapping[str, LlamaCpp], write: int, rounds: int) -> Rates:
    """Longplay's time includes reading each chat's new message, and the peers' does not."""
    rates: dict[str, list[float]] = {name: [] for name in (LONGPLAY, *llamas)}
    for _ in range(rounds):
        rates[LONGPLAY].append(crowd.run(CHATS, read=1, write=write).rate)
        for name, peer in llamas.items():
            rates[name].append(peer.crowd_rate(CHATS, DEPTH, WRITE // 2))
    return {name: median(own) for name, own in rates.items()}


def _float32(name: str) -> torch.nn.Module:
    model: torch.nn.Module = AutoModelForCausalLM.from_pretrained(locate(name), dtype=torch.float32)
    return model


def _rows(columns: Sequence[Rates]) -> Iterator[list[str]]:
    """In brackets, how many times as fast Longplay is."""
    _, alone, together = columns
    for name in alone:
        cells = [
            f"{rates[name]:.1f}" + f" ({rates[LONGPLAY] / rates[name]:.2f}×)" * (name != LONGPLAY)
            if name in rates
            else ""
            for rates in columns
        ]
        yield [name, *cells, f"{together[name] / alone[name]:.2f}" if name in together else ""]


if __name__ == "__main__":
    main()
