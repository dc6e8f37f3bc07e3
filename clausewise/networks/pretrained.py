"""Loads the transformer that a network starts from."""

import functools
import importlib.util
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import safetensors
import tokenizers
import torch
import transformers

from clausewise.errors import ClausewiseError
from clausewise.networks.deberta import narrow_relative_attention
from clausewise.networks.descriptions import DESCRIPTION_FILE, check_files, read_description
from clausewise.networks.hub import TINY, model_folder
from clausewise.networks.weights import WEIGHTS_FILE, filled_network

# Load reports list the pretraining heads that we drop on purpose.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_pretrained(
    name: str, auto_class: Any, texts: Iterable[str] = (), *, is_frozen: bool = False, **config: Any
) -> tuple[Any, Any]:
    """Return the model `name` as a transformers `auto_class`, and its fast tokenizer.

    `tiny` is a small untrained model whose vocabulary is the words of `texts`. A head with another number of classes
    than `num_labels` in `config` is replaced by an untrained one, with a warning. A model that `is_frozen` takes
    less memory, and is not for training.
    """
    if name == TINY:
        tokenizer = _word_tokenizer(texts)
        return auto_class.from_config(_tiny_config(auto_class, len(tokenizer), config)), tokenizer
    folder = model_folder(name)
    _check_tokenizer_files(name, folder)
    try:
        network, mismatches = _network_in(folder, auto_class, config, is_frozen)
        tokenizer = load_tokenizer(folder, is_ours=(folder / WEIGHTS_FILE).is_file())
    except (OSError, ValueError, RuntimeError, ImportError, safetensors.SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ClausewiseError(f"The model {name!r} does not load as {auto_class.__name__}: {cause}") from error
    _check_shapes(name, mismatches, network, config.get("num_labels"))
    narrow_relative_attention(network)
    return network, tokenizer


def _network_in(folder: Path, auto_class: Any, config: dict[str, Any], is_frozen: bool) -> tuple[Any, Any]:
    """The network, and its weights that were stored in another shape."""
    if (folder / WEIGHTS_FILE).is_file():  # A student, or a bundle's packed copy.
        stored = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False, **config)
        build = functools.partial(auto_class.from_config, stored, dtype=torch.float32)
        description = read_description(folder) if (folder / DESCRIPTION_FILE).is_file() else {}
        if description:
            check_files(folder, description)
        return filled_network(build, folder, description.get("shared"), is_frozen), ()
    network, report = auto_class.from_pretrained(
        folder,
        dtype=torch.float32,
        trust_remote_code=False,
        ignore_mismatched_sizes=True,
        output_loading_info=True,
        **config,
    )
    return network, report["mismatched_keys"]


def _check_tokenizer_files(name: str, folder: Path) -> None:
    """transformers makes an empty tokenizer from no files, and blames tiktoken when sentencepiece is missing."""
    if any(folder.glob("tokenizer.json")) or any(folder.glob("vocab.*")):
        return
    if not any(folder.glob("*.model")):
        raise ClausewiseError(f"The model {name!r} has no tokenizer. Save one into {folder} with save_pretrained.")
    if not importlib.util.find_spec("sentencepiece"):
        raise ClausewiseError(
            f"The model {name!r} has its tokenizer only as a SentencePiece file. "
            "To read that, run: pip install 'clausewise[sentencepiece]'"
        )


def _check_shapes(name: str, mismatches: Iterable[tuple[str, Any, Any]], network: Any, classes: int | None) -> None:
    stored_classes = None
    for key, stored_shape, shape in sorted(mismatches):
        if key.startswith(f"{network.base_model_prefix}.") or shape[0] != classes:
            raise ClausewiseError(f"The weights of the model {name!r} do not fit its config.json, at {key}.")
        stored_classes = stored_shape[0]
    if stored_classes:
        network.config.problem_type = None  # The old head may have been for regression.
        print(
            f"Warning: the model {name!r} has a {stored_classes}-class head, and {classes} classes are needed. "
            "It gets a new head, which knows only what it learns from your labels.",
            file=sys.stderr,
        )


def load_tokenizer(folder: Path, is_ours: bool = False) -> Any:
    """Return the tokenizer stored in `folder`, which neither truncates nor pads.

    A model's own tokenizer class builds the vocabulary afresh, which is slow. One that `is_ours` was saved after that.
    """
    is_built = is_ours and (folder / "tokenizer.json").is_file()
    loader = transformers.PreTrainedTokenizerFast if is_built else transformers.AutoTokenizer
    # A user's "[CLS]" or "</s>" is text, not a marker.
    tokenizer = loader.from_pretrained(folder, trust_remote_code=False, split_special_tokens=True)
    # The first call clears the stored truncation and padding. Made here, it cannot race with another thread's.
    tokenizer("")
    return tokenizer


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
