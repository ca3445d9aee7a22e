"""The training loop."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor

from training.batches import Branches

RANK = 8
FIRST_LAYER = 8  # Those below are left alone, which spares them the backward pass.
LEARNING_RATE = 1.5e-3
REVISION_RATE = 4e-4  # For an adapter that is already trained.
WARM_UP = 20  # Steps.


def with_adapter(model: Any) -> Any:
    layers = "|".join(map(str, range(FIRST_LAYER, model.config.num_hidden_layers)))
    targets = rf"model\.layers\.({layers})\..*_proj"
    return get_peft_model(model, LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=targets))


def fit(model: Any, sequences: Sequence[Branches], rate: float) -> Iterator[float]:
    """Take a step on each sequence, and yield its loss."""
    learnt = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(learnt, rate, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP, 1 - step / len(sequences))
    )
    for sequence in sequences:
        loss = _loss(model, sequence)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learnt, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        yield loss.item()


def _loss(model: Any, sequence: Branches) -> Tensor:
    device = model.device
    tokens = torch.tensor(sequence.tokens, device=device)
    chosen = torch.tensor(sequence.chosen, device=device)
    with torch.autocast(device.type, model.dtype, enabled=model.dtype != torch.float32):
        logits = model(
            input_ids=tokens[None],
            position_ids=torch.tensor([sequence.positions], device=device),
            attention_mask=sequence.mask().to(device, model.dtype)[None, None],
            logits_to_keep=chosen - 1,
            use_cache=False,
        ).logits[0]  # [chosen, vocabulary]
    return torch.nn.functional.cross_entropy(logits.float(), tokens[chosen])
