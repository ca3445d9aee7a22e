"""Train the tracker on every story, and write its adapter."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from peft import PeftModel, get_peft_model_state_dict
from safetensors.torch import load_file, save_file
from tqdm import tqdm
from transformers import AutoModelForCausalLM, AutoTokenizer

from streaming.context.template import derive_format
from streaming.context.vocabulary import Vocabulary
from streaming.model_files import ADAPTER_WEIGHTS
from training.batches import Branches, sequences
from training.fit import LEARNING_RATE, REVISION_RATE, fit, with_adapter
from training.story import read_stories

BASE = "HuggingFaceTB/SmolLM2-360M-Instruct"
STORIES = Path(__file__).parent / "stories"
ADAPTER = Path(__file__).parents[1] / "streaming" / "panel" / "adapter"
SAVE_EVERY = 100  # Steps.
OLD_FOR_EACH_NEW = 2  # Sequences, in a revision.


def passes(base: str, files: Sequence[Path], count: int) -> list[Branches]:
    """Every turn in the files `count` times, shuffled."""
    tokenizer = AutoTokenizer.from_pretrained(base)
    vocabulary = Vocabulary(tokenizer)
    opening = derive_format(tokenizer, vocabulary).opening
    stories = [story for file in files for story in read_stories(file)]
    dice = Random(0)
    steps = []
    for _ in range(count):
        epoch = [s for story in stories for s in sequences(story, opening, vocabulary.encode, dice)]
        steps += dice.sample(epoch, len(epoch))
    return steps


def course(base: str, epochs: int, revised: Sequence[Path]) -> list[Branches]:
    """In a revision, a sample of all the stories keeps the rest from being forgotten."""
    steps = passes(base, sorted(STORIES.glob("*.jsonl")), epochs)
    if not revised:
        return steps
    new = passes(base, revised, 2 * epochs)
    mixed = new + steps[-OLD_FOR_EACH_NEW * len(new) :]
    return Random(0).sample(mixed, len(mixed))


def save(adapted: Any, folder: Path, earlier: dict[str, torch.Tensor]) -> None:
    """A revision overdoes its lesson, so it is averaged with the `earlier` weights."""
    halved = {name: w.half().cpu() for name, w in adapted.state_dict().items() if "lora_" in name}
    weights = get_peft_model_state_dict(adapted, halved, save_embedding_layers=False)
    weights |= {name: ((w.float() + weights[name]) / 2).half() for name, w in earlier.items()}
    adapted.active_peft_config.save_pretrained(folder)
    save_file(weights, folder / ADAPTER_WEIGHTS)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--base", default=BASE, help="the model to adapt")
    parser.add_argument("--out", type=Path, default=ADAPTER)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument(
        "--revise",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="go on from the shipped adapter, with stress on these stories",
    )
    parser.add_argument(
        "--dtype",
        choices=["bfloat16", "float32"],
        default="bfloat16",
        help="float32 is faster on a processor with no bfloat16 instructions",
    )
    options = parser.parse_args()

    torch.manual_seed(0)
    # On a CPU, compiled plain attention trains 1.6 times as fast as the fused kind.
    model = AutoModelForCausalLM.from_pretrained(
        options.base, dtype=getattr(torch, options.dtype), attn_implementation="eager"
    )
    model = model.cuda() if torch.cuda.is_available() else model
    earlier = {}
    if options.revise:
        # Copied, since the file may be written over.
        earlier = {name: w.clone() for name, w in load_file(ADAPTER / ADAPTER_WEIGHTS).items()}
        adapted, rate = PeftModel.from_pretrained(model, ADAPTER, is_trainable=True), REVISION_RATE
    else:
        adapted, rate = with_adapter(model), LEARNING_RATE
    for layer in model.model.layers:
        layer.compile(dynamic=True)
    steps = course(options.base, options.epochs, options.revise)
    with tqdm(fit(adapted, steps, rate), total=len(steps), unit="step") as losses:
        for step, loss in enumerate(losses, 1):
            losses.set_postfix(loss=f"{loss:.3f}", refresh=False)
            if step % SAVE_EVERY == 0 or step == len(steps):
                save(adapted, options.out, earlier)


if __name__ == "__main__":
    main()
