"""Loads the transformer that a network starts from."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers

from clausewise.deberta import narrow_relative_attention
from clausewise.errors import ClausewiseError
from clausewise.hub import TINY, model_folder

# Load reports list the pretraining heads that we drop on purpose.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_pretrained(name: str, auto_class: Any, texts: Iterable[str] = (), **config: Any) -> tuple[Any, Any]:
    """Return the model `name` as a transformers `auto_class`, and its fast tokenizer.

    `tiny` is a small untrained model whose vocabulary is the words of `texts`.
    """
    if name == TINY:
        tokenizer = _word_tokenizer(texts)
        return auto_class.from_config(_tiny_config(auto_class, len(tokenizer), config)), tokenizer
    folder = model_folder(name)
    try:
        network = auto_class.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False, **config)
        narrow_relative_attention(network)
        return network, load_tokenizer(folder)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ClausewiseError(f"The model {name!r} does not load as {auto_class.__name__}: {cause}") from error


def load_tokenizer(folder: Path) -> Any:
    """Return the tokenizer stored in `folder`."""
    # A user's "[CLS]" or "</s>" is text, not a marker.
    return transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False, split_special_tokens=True)


def max_length(encoder: Any) -> int:
    """Return the most tokens that an encoder reads at once. RoBERTa reserves two of its 514 positions."""
    return min(512, encoder.config.max_position_embeddings)


def _word_tokenizer(texts: Iterable[str]) -> Any:
    splitter = tokenizers.pre_tokenizers.BertPreTokenizer()
    counts = Counter(word for text in texts for word, _ in splitter.pre_tokenize_str(text.lower()))
    words = ["[PAD]", "[SEP]", "[CLS]", "[UNK]", *sorted(word for word, _ in counts.most_common(4000))]
    backend = tokenizers.Tokenizer(tokenizers.models.WordLevel({w: i for i, w in enumerate(words)}, "[UNK]"))
    backend.normalizer = tokenizers.normalizers.Lowercase()
    backend.pre_tokenizer = splitter
    backend.post_processor = tokenizers.processors.TemplateProcessing(
        single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 1)]
    )
    markers = {"pad_token": "[PAD]", "sep_token": "[SEP]", "cls_token": "[CLS]", "unk_token": "[UNK]"}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, split_special_tokens=True, **markers)


def _tiny_config(auto_class: Any, vocabulary: int, config: dict[str, Any]) -> Any:
    if auto_class is transformers.AutoModelForSeq2SeqLM:
        sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
        return transformers.T5Config(vocab_size=vocabulary, decoder_start_token_id=0, **sizes, **config)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    return transformers.BertConfig(vocab_size=vocabulary, **sizes, **config)
