"""A language model run in this process, on the CPU."""

import time
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from sanketvaani.engine.language.llm.prompt import Message
from sanketvaani.engine.language.proposals import GlosserError


class LocalChat:
    def __init__(self, name: str, timeout: float) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            # Most CPUs are several times slower in the half precision that weights are published in.
            self._model: Any = AutoModelForCausalLM.from_pretrained(
                name, dtype=torch.float32, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            raise GlosserError(f"Cannot load the model {name}: {str(error).splitlines()[0]}") from error
        if not self._tokenizer.chat_template:
            raise GlosserError(f"{name} is not an instruction model: it has no chat template.")
        self.timeout = timeout

    def generate_answer(self, messages: list[Message], max_tokens: int) -> str:
        """Return the greedy completion of `messages`. Raises GlosserError on timeout."""
        deadline = time.monotonic() + self.timeout

        def check_deadline(*_: object) -> None:
            if time.monotonic() > deadline:
                raise GlosserError(f"The model gave no answer in {self.timeout:g} s.")

        inputs = self._tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, enable_thinking=False, return_dict=True, return_tensors="pt"
        )
        # `max_time` is checked only between tokens, but processing the prompt takes longest.
        with torch.nn.modules.module.register_module_forward_pre_hook(check_deadline):
            # A repetition penalty would count against the sentence's own words.
            (tokens,) = self._model.generate(
                **inputs, max_new_tokens=max_tokens, do_sample=False, repetition_penalty=1.0
            )
        return self._tokenizer.decode(tokens[inputs["input_ids"].shape[1] :], skip_special_tokens=True)
