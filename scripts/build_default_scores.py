"""Train Adult's default model, and cache its scores: python -m scripts.build_default_scores"""

from fairness.audit.settings import Inputs
from fairness.io.load import load_dataset
from fairness.models.score import train
from fairness.models.shipped import CACHE, write_cache

if __name__ == "__main__":
    adult = Inputs.bundled("adult")
    write_cache(train(load_dataset(adult.source, adult.reading, adult.roles), adult.training))
    print(f"Wrote {CACHE.name}")
