"""The control: LoRA on every projection, on the same facts and chats as they are written."""

from pathlib import Path
from random import Random

import torch
from peft import LoraConfig, get_peft_model

from benchmarks.teach.data import BASE, load_lesson
from streaming.teach.course import Task
from streaming.teach.export import write_model
from streaming.teach.reader import Reader
from streaming.teach.training import Trainer

EPOCHS = 10
STEPS_AN_EPOCH = 3
REPLY_EVERY = 5  # Epochs, so that dialogue is seen twice, as `longplay teach` sees it.


def teach_plainly(out: Path) -> None:
    lesson = load_lesson()
    material = lesson.material
    replies = [reply.example for reply in (*material.card_replies, *material.replies)]
    torch.manual_seed(0)
    config = LoraConfig(r=16, lora_alpha=32, target_modules="all-linear")
    adapted = get_peft_model(lesson.model, config)
    trainer = Trainer(adapted, Reader(lesson.model), EPOCHS * STEPS_AN_EPOCH, rate=1e-3)
    for epoch in range(EPOCHS):
        examples = [*material.questions, *replies[epoch % REPLY_EVERY :: REPLY_EVERY]]
        Random(epoch).shuffle(examples)
        for step in range(STEPS_AN_EPOCH):
            batch = examples[step::STEPS_AN_EPOCH]
            trainer.step([Task(example, 1 / len(batch)) for example in batch])
    out.mkdir(parents=True)
    write_model(out, adapted.merge_and_unload(), BASE, rows=())
