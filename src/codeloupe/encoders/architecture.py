"""What a model's weights do not say about it. The values come from its `config.json`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Architecture:
    family: Literal["bert", "roberta", "deberta"]
    """DeBERTa is version 3, with relative positions only."""
    heads: int
    """`num_attention_heads`."""
    epsilon: float
    """`layer_norm_eps`."""
    quantised: bool = False
    """Whether to multiply in eight bits, which is faster and takes a quarter of the memory."""
