"""Time the peers of case search on a suite, on one core.

Usage: python peers.py lexical SUITE   (bm25s and tantivy)
       python peers.py embed SUITE     (fastembed)
The Go side is in internal/cases/recall/bench_test.go; docs/benchmarks/cases.md has the commands.
"""

import gzip
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

TOP = 5
ROUNDS = 4
EMBEDDED_TEXTS = 512
MAX_TOKENS = 128


def read(path: Path, turns: int | None) -> list[str]:
    """Return each ticket's title and first turns as one text."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        tickets = [json.loads(line) for line in lines]
    return ["\n".join([t["title"], *(turn["text"] for turn in t["turns"][:turns])]) for t in tickets]


def report(name: str, search: Callable[[str], object], queries: list[str]) -> None:
    for query in queries:  # warms caches and the JIT
        search(query)
    times = []
    cpu = time.process_time()
    for query in queries * ROUNDS:
        start = time.perf_counter()
        search(query)
        times.append(1000 * (time.perf_counter() - start))
    cpu = 1000 * (time.process_time() - cpu) / len(times)
    times.sort()
    mean, p50, p95 = sum(times) / len(times), times[len(times) // 2], times[len(times) * 95 // 100]
    print(f"{name:14} mean {mean:.3f} ms (CPU {cpu:.3f}), p50 {p50:.3f} ms, p95 {p95:.3f} ms")


def time_bm25s(corpus: list[str], queries: list[str], backend: str) -> None:
    import bm25s
    import Stemmer

    stemmer = Stemmer.Stemmer("english")
    index = bm25s.BM25(backend=backend)
    index.index(bm25s.tokenize(corpus, stemmer=stemmer, show_progress=False), show_progress=False)

    def search(query: str) -> object:
        tokens = bm25s.tokenize(query, stemmer=stemmer, return_ids=False, show_progress=False)
        return index.retrieve(tokens, k=TOP, show_progress=False)

    report(f"bm25s {backend}", search, queries)


def time_tantivy(corpus: list[str], queries: list[str]) -> None:
    import tantivy

    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name="en_stem", index_option="freq")
    index = tantivy.Index(builder.build())
    writer = index.writer(heap_size=500_000_000, num_threads=1)
    for text in corpus:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    index.reload()
    searcher = index.searcher()

    def search(query: str) -> object:
        words = " ".join(dict.fromkeys(re.findall(r"[a-z0-9]+", query.lower())))
        return searcher.search(index.parse_query(words, ["text"]), TOP, count=False)

    report("tantivy", search, queries)


def time_fastembed(texts: list[str]) -> None:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    name = "Xenova/all-MiniLM-L6-v2"
    TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=name), dim=384)
    model = TextEmbedding(name, threads=1)
    getattr(model.model, "tokenizer").enable_truncation(MAX_TOKENS)  # noqa: B009 (not in its public types)
    getattr(model.model, "tokenizer").enable_padding()  # noqa: B009 (to the batch's longest, not to a fixed length)
    for batch in (1, 8, 256):
        start, cpu = time.perf_counter(), time.process_time()
        count = sum(1 for _ in model.embed(texts, batch_size=batch))
        wall, cpu = time.perf_counter() - start, time.process_time() - cpu
        print(f"fastembed, batches of {batch}: {count / wall:.1f} texts/s ({count / cpu:.1f} per CPU second)")


def main() -> None:
    job, suite = sys.argv[1], Path(sys.argv[2])
    queries = read(suite / "queries.jsonl.gz", turns=1)
    if job == "embed":
        time_fastembed(queries[:EMBEDDED_TEXTS])
        return
    corpus = read(suite / "corpus.jsonl.gz", turns=None)
    time_bm25s(corpus, queries, "numpy")
    time_bm25s(corpus, queries, "numba")
    time_tantivy(corpus, queries)


if __name__ == "__main__":
    main()
