"""Trains a Hugging Face curator with GRPO: of several notes for one task, it learns from those that the executor did
best with. The executor is frozen, and only a LoRA adapter is trained. Needs the `train` extra."""

import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from carryforward import extras
from carryforward.distill.providers.local import ANSWER_TOKENS, Local
from carryforward.distill.providers.model import ModelError, Reply, Schema
from carryforward.errors import CarryError
from carryforward.recall.notes import assemble, picked
from carryforward.recall.notes.extractive import Extractive
from carryforward.recall.notes.material import Curator
from carryforward.recall.training import verdict
from carryforward.recall.training.practice import Course, Exercise
from carryforward.recall.training.verdict import Comparison

_LEARNING_RATE = 1e-4
_RANK = 16


@dataclass(frozen=True)
class _Answered:
    """Stands for the model, with an answer that the trainer sampled from it."""

    text: str

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        return Reply(picked.OPENING + self.text, 0, 0)


def train(name: str, rival: Extractive, course: Course, folder: Path) -> Comparison:
    """Saves the model, with the adapter merged in. The verdict sets it against the extractive curator."""
    model = Local.load(name, picked.OPENING)
    trainer = _trainer(model, course)
    trainer.train()
    network = trainer.model.merge_and_unload()
    network.config.use_cache = True
    network.save_pretrained(folder)
    model.tokenizer.save_pretrained(folder)
    course.progress("Running the held-back tasks.")
    curators = (rival, picked.Picked(replace(model, network=network)))
    before, after = ([_reward(one, exercise, course) for exercise in course.held_back] for one in curators)
    return verdict.of_rewards(len(course.fitted), before, after)


def _reward(curator: Curator, exercise: Exercise, course: Course) -> float:
    """An answer that makes no note earns what the task does without one."""
    try:
        note = exercise.note(curator)
    except ModelError:
        note = assemble.write(curator, replace(exercise.material, relevant=False), exercise.budget)
    return course.executor(note)


def _trainer(model: Local, course: Course) -> Any:
    try:
        import torch
        from datasets import Dataset
        from peft import LoraConfig
        from transformers import PrinterCallback
        from trl import GRPOConfig, GRPOTrainer
    except ImportError:
        raise CarryError(extras.needed("train", by="Training a model")) from None

    done = 0

    def task_reward(completions: list[str], exercise: list[int], **_: object) -> list[float]:
        nonlocal done
        score = partial(_reward, course=course)
        rewards = [
            score(picked.Picked(_Answered(text)), course.fitted[number])
            for text, number in zip(completions, exercise, strict=True)
        ]
        done += 1
        listed = ", ".join(f"{reward:.3g}" for reward in rewards)
        course.progress(f"Step {done} of {course.rounds * len(course.fitted)}: rewards {listed}.")
        return rewards

    prompts = [model.templated(picked.prompt(exercise.material)) for exercise in course.fitted]
    gpu = torch.cuda.is_available()
    settings = GRPOConfig(
        output_dir=tempfile.gettempdir(),  # nothing is saved there
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        num_train_epochs=course.rounds,
        num_generations=course.notes,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=course.notes,
        max_completion_length=ANSWER_TOKENS,
        learning_rate=_LEARNING_RATE,
        use_cpu=not gpu,
        bf16=gpu and torch.cuda.is_bf16_supported(),
        activation_checkpointing=gpu,
    )
    trainer = GRPOTrainer(
        model=model.network,
        processing_class=model.tokenizer,
        reward_funcs=task_reward,
        args=settings,
        train_dataset=Dataset.from_dict({"prompt": prompts, "exercise": list(range(len(prompts)))}),
        peft_config=LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules="all-linear", task_type="CAUSAL_LM"),
    )
    trainer.remove_callback(PrinterCallback)  # standard output is for the result
    return trainer
