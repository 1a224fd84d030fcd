"""A Hugging Face language model, run in this process. Needs the `train` extra."""

from dataclasses import dataclass
from typing import Any, Self

from carryforward import extras
from carryforward.distill.providers.model import ModelError, Reply, Schema
from carryforward.text import shorten

ANSWER_TOKENS = 128


@dataclass(frozen=True)
class Local:
    network: Any
    tokenizer: Any
    opening: str  # each answer is made to start with it

    @classmethod
    def load(cls, name: str, opening: str = "") -> Self:
        """`name` is a folder, or a model's name on Hugging Face. None of its code is run, and no pickle is read."""
        try:
            import torch
            import transformers
        except ImportError:
            raise ModelError(extras.needed("train", by="A local model")) from None
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            network = transformers.AutoModelForCausalLM.from_pretrained(
                name,
                trust_remote_code=False,
                use_safetensors=True,
                dtype="auto" if torch.cuda.is_available() else torch.float32,
            )
        except Exception as error:  # the hub, the tokenizer and safetensors each have classes of their own
            raise ModelError(f"The model {name} cannot be loaded: {shorten(str(error), 300)}") from None
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return cls(network.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer, opening)

    def templated(self, prompt: str) -> str:
        """The text that the model goes on from."""
        if self.tokenizer.chat_template:
            prompt = self.tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}], tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        size = len(self.tokenizer(prompt)["input_ids"]) + ANSWER_TOKENS
        if size > (context := getattr(self.network.config, "max_position_embeddings", size)):
            raise ModelError(f"The model's context of {context:,} tokens is too short; a note needs {size:,}.")
        return prompt + self.opening

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        given = self.tokenizer(self.templated(prompt), return_tensors="pt").to(self.network.device)
        read = given["input_ids"].shape[1]
        written = self.network.eval().generate(
            **given, max_new_tokens=ANSWER_TOKENS, do_sample=False, pad_token_id=self.tokenizer.pad_token_id
        )[0, read:]
        return Reply(self.opening + self.tokenizer.decode(written, skip_special_tokens=True), read, len(written))
