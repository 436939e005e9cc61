"""Write the vectors that internal/embed is tested against.

They come from Hugging Face's tokenizers and ONNX Runtime, mean-pooled and normalised.
Usage: python reference_vectors.py > ../../internal/embed/testdata/reference.jsonl
"""

import json

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"  # the ONNX export of sentence-transformers/all-MiniLM-L6-v2
MAX_TOKENS = 128
TEXTS = [
    "Checkout returns 502 after the deploy",
    "",
    "java.lang.NullPointerException at com.shop.Cart.total(Cart.java:42) -> $HOME/~x^2 | `id`",
    "Café naïve Ångström: “quoted” — 数据库连接失败 データベース 데이터 \U0001f525 zero\u200bwidth\ttab\x00",
    "x" * 150 + " is one unknown word",
    "The connection pool was exhausted because a retry loop never released its handles. " * 15,
]


def main() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    for text in TEXTS:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = session.run(None, inputs)[0][0].mean(axis=0)
        vector /= np.linalg.norm(vector)
        print(json.dumps({"text": text, "vector": [round(float(x), 5) for x in vector]}, separators=(",", ":")))


if __name__ == "__main__":
    main()
