"""Write the word vectors: `python -m coplay.language.training.distil`. It needs onnxruntime and tokenizers.

Each word is read alone by all-MiniLM-L6-v2 (Sentence Transformers, Apache-2.0), which this downloads.
"""

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

from coplay.language.spelling import plain_words
from coplay.language.training.corpus import FOLDER, written_lines
from coplay.language.vectors import DIMENSIONS, LARGEST, as_text

MODEL, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
COMMONEST = 15_000
BATCH = 256


def main() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json", revision=REVISION))
    tokenizer.no_padding()
    tokenizer.enable_padding()
    by_use = sorted((rank, word) for word, rank in tokenizer.get_vocab().items())
    words = [word for _, word in by_use if word.isascii() and word.isalpha()][:COMMONEST]
    written = {word for lines in written_lines().values() for line in lines for word in plain_words(line)}
    words += sorted(word for word in written.difference(words) if word.isascii() and word.isalpha())
    vectors = _embedded(words, tokenizer)

    # The directions that tell the corpus's words apart matter more than those that tell names apart.
    own = vectors[[word in written for word in words]]
    directions = np.linalg.svd(own - own.mean(axis=0), full_matrices=False)[2][:DIMENSIONS]
    vectors = (vectors - own.mean(axis=0)) @ directions.T
    vectors = (vectors * LARGEST / (4 * vectors.std())).round().clip(-LARGEST, LARGEST).astype(int)
    lines = [f"{word} {as_text(row)}\n" for word, row in zip(words, vectors.tolist(), strict=True)]
    (FOLDER.parent / "vectors.txt").write_text("".join(lines), encoding="ascii")
    print(f"Wrote {len(lines)} words to vectors.txt.")


def _embedded(words: list[str], tokenizer: Tokenizer) -> np.ndarray:
    options = SessionOptions()
    options.intra_op_num_threads = 1
    model = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx", revision=REVISION), options)
    parts = []
    for start in range(0, len(words), BATCH):
        batch = tokenizer.encode_batch(words[start : start + BATCH])
        ids, mask = np.array([each.ids for each in batch]), np.array([each.attention_mask for each in batch])
        states = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        parts.append((states * mask[..., None]).sum(axis=1))
    vectors: np.ndarray = np.concatenate(parts)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


if __name__ == "__main__":
    main()
