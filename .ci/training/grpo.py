"""Trains a tiny curator with `carry train --model`, and has it write a note. Run with an empty CARRY_HOME."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors import safe_open

from carryforward import Memory

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROJECT = ["--project", "bakery"]
STEPS = ["weigh the flour", "knead the dough", "prove it overnight", "shape it", "slash the top", "bake at 230 degrees"]
TASKS = ["Bake a rye loaf", "Bake a spelt loaf"]  # one to train on, one held back
# The more of the steps a note passes on, the better the bread.
EXECUTOR = f"import json, sys; note = json.load(sys.stdin)['note']; print(sum(s in note for s in {STEPS}) / 6)"


def carry(*arguments: str, **settings: str) -> tuple[dict, str]:
    command = [sys.executable, "-m", "carryforward", *arguments, *PROJECT, "--json"]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
    print(done.stderr, done.stdout, sep="")
    done.check_returncode()
    return json.loads(done.stdout), done.stderr


def moved(folder: str) -> bool:
    name = "model.layers.0.mlp.up_proj.weight"
    files = hf_hub_download(MODEL, "model.safetensors"), Path(folder, "model.safetensors")
    before, after = (safe_open(file, "pt").get_tensor(name).float() for file in files)
    return bool((before != after).any() and after.isfinite().all())


with Memory(project=PROJECT[1]) as memory:
    memory.add_episode("Bake a white loaf", STEPS, 1)
    for task in TASKS:
        memory.feedback(memory.note(task), 1)

executor = shlex.join([sys.executable, "-c", EXECUTOR])
trained, progress = carry("train", "--model", MODEL, "--executor", executor, "--rounds", "1", "--notes", "5")
groups = [set(rewards.split(", ")) for rewards in re.findall(r"rewards (.*)\.", progress)]
assert len(groups) == trained["verdict"]["tasks"] > 0, "each task takes one step"
assert any(len(group) > 1 for group in groups), "notes for one task must earn different rewards"
assert moved(trained["saved"]), "the rewards must reach the saved weights"

note, _ = carry("note", "Bake a barley loaf", CARRY_NOTES_CURATOR="trained")
assert note["curator"] == "trained"
assert note["refs"]
print("GRPO ran, and its model wrote a note.")
