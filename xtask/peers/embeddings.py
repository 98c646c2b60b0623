"""Dense embeddings of texts, as features for the benchmark."""

import pandas
from sentence_transformers import SentenceTransformer


def write(texts: str, output: str) -> None:
    """Turns a table of nodes and their texts into one of nodes and numbers."""
    table = pandas.read_csv(texts, dtype=str, keep_default_na=False).set_index("node")
    rows = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(
        list(table.iloc[:, 0])
    )
    embedded = pandas.DataFrame(rows, table.index).add_prefix("e")
    embedded.reset_index().to_parquet(output)
