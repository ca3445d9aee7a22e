"""Random-weight models and small tokenizers, built here so that tests need no network."""

import json
from functools import cache

import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
SPECIAL = ["<unk>", "<s>", "</s>", "<|im_start|>", "<|im_end|>"]
CORPUS = [
    "The system and the user and the assistant are in the story. You are the character.",
    "She lifts the lantern and says: come in, before the wind takes the door. Who goes there?",
    "I walk to the market in the morning, and pay 3 coins for bread on day 12 of 100.",
    "Stay in character, write what they say and do, and never speak for anyone else.",
    "Time: night. Place: the lamp room. Trust: friendly, wary, calm. Yes or no, true or false.",
    "我們去燈塔吧。早晨，黃昏，夜晚。你好嗎？",
]

_YARN = {"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 1024}
_LLAMA3 = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
_LONGROPE = {"type": "longrope", "short_factor": [1.5] * 8, "long_factor": [4.0] * 8}
FAMILIES = {
    "llama": ("llama", {}),
    "llama3": ("llama", {"rope_scaling": _LLAMA3}),
    "mistral": ("mistral", {}),
    "qwen2": ("qwen2", {}),
    "qwen2-yarn": ("qwen2", {"rope_scaling": _YARN}),
    "qwen3": ("qwen3", {"head_dim": 32}),
    "phi3": ("phi3", {}),
    "phi3-partial": ("phi3", {"partial_rotary_factor": 0.5}),
    "phi3-longrope": (
        "phi3",
        {"rope_scaling": _LONGROPE, "original_max_position_embeddings": 2048},
    ),
    "cohere": ("cohere", {"logit_scale": 1.0}),
}


@cache
def _trained(style):
    if style == "bytes":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        extra = {"initial_alphabet": pre_tokenizers.ByteLevel.alphabet(), "special_tokens": SPECIAL}
    else:
        tokenizer = Tokenizer(models.BPE(unk_token="<unk>", byte_fallback=True))
        tokenizer.normalizer = normalizers.Sequence(
            [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Split("▁", "merged_with_next")
        tokenizer.decoder = decoders.Sequence(
            [
                decoders.Replace("▁", " "),
                decoders.ByteFallback(),
                decoders.Fuse(),
                decoders.Strip(" ", left=1),
            ]
        )
        extra = {"special_tokens": SPECIAL + [f"<0x{byte:02X}>" for byte in range(256)]}
    tokenizer.train_from_iterator(
        CORPUS, trainers.BpeTrainer(vocab_size=500, show_progress=False, **extra)
    )
    spec = json.loads(tokenizer.to_str())
    spec["added_tokens"] = spec["added_tokens"][: len(SPECIAL)]
    return json.dumps(spec)


def tiny_tokenizer(style="bytes", template=CHATML):
    """A tokenizer of about 500 tokens, in the style "bytes" or "sentencepiece"."""
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(_trained(style)),
        bos_token="<s>",
        eos_token="<|im_end|>",
        pad_token="</s>",
    )
    tokenizer.add_tokens(["<think>", "</think>"])  # Added but not special, as in Qwen3.
    tokenizer.chat_template = template
    return tokenizer


def tiny_model(family="llama", *, layers=2, dtype=torch.float32, seed=0, **changes):
    """Its logits are wider than the tokenizers', as real models' are."""
    model_type, particular = FAMILIES.get(family, (family, {}))
    common = {
        "vocab_size": 512,
        "hidden_size": 64,
        "intermediate_size": 128,
        "num_hidden_layers": layers,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "max_position_embeddings": 4096,
        "initializer_range": 0.15,  # Large enough that attention depends on position.
        "bos_token_id": 1,
        "pad_token_id": 2,
        "eos_token_id": 4,
    }
    config = AutoConfig.for_model(
        model_type, **json.loads(json.dumps(common | particular | changes))
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        model = AutoModelForCausalLM.from_config(config).eval()
    for parameter in model.parameters():  # Not the buffers: rotary frequencies stay fp32.
        parameter.data = parameter.data.to(dtype)
    return model


def save_tiny(folder):
    tiny_model().save_pretrained(folder)
    tiny_tokenizer().save_pretrained(folder)
    return folder
