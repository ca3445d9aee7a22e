"""A tokenizer, a text and random weights in the sizes of real models, made with no network."""

import itertools
import random
import string
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

SPECIAL = ["<|im_start|>", "<|im_end|>"]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)

_SIZES = ("vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers")
_HEADS = ("num_attention_heads", "num_key_value_heads", "head_dim", "tie_word_embeddings")
SHAPES: dict[str, tuple[str, tuple[int, ...]]] = {
    "Qwen3-4B": ("qwen3", (151_936, 2560, 9728, 36, 32, 8, 128, True)),
    "Llama-3.1-8B": ("llama", (128_256, 4096, 14_336, 32, 32, 8, 128, False)),
    "Qwen2.5-0.5B": ("qwen2", (151_936, 896, 4864, 24, 14, 2, 64, True)),
    "tiny": ("qwen3", (1024, 64, 128, 2, 4, 2, 16, True)),
}


def random_model(shape: str, device: str, dtype: torch.dtype) -> Any:
    family, values = SHAPES[shape]
    sizes = dict(zip(_SIZES + _HEADS, values, strict=True))
    config = AutoConfig.for_model(family, max_position_embeddings=8192, **sizes)
    keyword = "torch_dtype" if transformers.__version__.startswith("4.") else "dtype"
    torch.manual_seed(0)
    with torch.device(device):
        return AutoModelForCausalLM.from_config(config, **{keyword: dtype}).eval()


def made_up_tokenizer(size: int) -> Any:
    """Byte-level BPE whose words are all the shortest runs of letters, with a space and without."""
    tokens = sorted(pre_tokenizers.ByteLevel.alphabet())
    merges: list[tuple[str, str]] = []
    stems = ["Ġ", *string.ascii_lowercase]  # Ġ is how byte-level BPE spells a space.
    pairs = ((stem, letter) for stem in stems for letter in string.ascii_lowercase)
    for stem, letter in itertools.islice(pairs, size - len(tokens) - len(SPECIAL)):
        merges.append((stem, letter))
        tokens.append(stem + letter)
        stems.append(stem + letter)
    backend = Tokenizer(models.BPE({token: index for index, token in enumerate(tokens)}, merges))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    backend.add_special_tokens(SPECIAL)
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, eos_token=SPECIAL[-1])
    tokenizer.chat_template = TEMPLATE
    return tokenizer


def made_up_text(words: int) -> str:
    dice = random.Random(0)
    return "".join(" " + dice.choice(string.ascii_lowercase) for _ in range(words))
