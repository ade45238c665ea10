"""Train the low-rank adapter that makes the encoder tell events apart, and its stand-ins. Needs PyTorch.

python -m benchmarks.fit_adapter SETS OUT

SETS is written by `benchmarks.adapter_sets`. A GPU is used if there is one.
"""

import hashlib
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModel, AutoTokenizer

from benchmarks import datasets

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
RANK, STEPS, BATCH, TOKENS, TEMPERATURE, LEARNING_RATE = 32, 2000, 256, 96, 0.03, 7e-4
# How often a batch is of each kind. In `halved`, a headline and its lead are two texts of a story.
KIND_WEIGHTS = {"labelled": 4, "grouped": 5, "halved": 2, "terms": 1, "translated": 0.3}
LEADLESS_CHANCE = 0.35
# With each anchor come so many of its story, and so many of its nearest from other stories.
MATES, RIVALS, NEAREST = 3, 2, 12
LEAST_TEXTS = 400
# Part of the learned change does as well on news, and stays nearer to what the encoder knew.
STRENGTH = 0.7


class Text(NamedTuple):
    title: str
    lead: str
    story: str
    day: str

    @property
    def content(self):
        return f"{self.title}\n{self.lead}".strip()


class LowRank(torch.nn.Module):
    def __init__(self, frozen):
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(
            torch.randn(frozen.in_features, RANK) / frozen.in_features**0.5
        )
        self.up = torch.nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, rows):
        weight = self.frozen.weight + (self.down @ self.up).T
        return torch.nn.functional.linear(rows, weight, self.frozen.bias)


class Encoder:
    def __init__(self):
        self.tokenizer = AutoTokenizer.from_pretrained(datasets.ENCODER, revision=datasets.REVISION)
        self.model = AutoModel.from_pretrained(
            datasets.ENCODER, revision=datasets.REVISION, dtype=torch.float32
        )
        self.model.to(DEVICE).eval().requires_grad_(False)

    def __call__(self, texts):
        tokens = self.tokenizer(
            texts, padding="max_length", truncation=True, max_length=TOKENS, return_tensors="np"
        )
        with torch.autocast(DEVICE, torch.bfloat16):
            states = self.model(**{k: torch.tensor(v, device=DEVICE) for k, v in tokens.items()})
        return torch.nn.functional.normalize(states.last_hidden_state[:, 0].float(), dim=1)

    def add_adapters(self):
        adapters = {
            name: LowRank(module).to(DEVICE)
            for name, module in self.model.named_modules()
            if name.startswith("encoder.") and isinstance(module, torch.nn.Linear)
        }
        for name, adapter in adapters.items():
            self.model.set_submodule(name, adapter)
        self.model.train()
        return adapters


class Pool:
    """One set's texts, from which batches of look-alikes are drawn."""

    def __init__(self, texts, encode, halved):
        self.texts, self.halved = texts, halved
        self.stories = np.unique([text.story for text in texts], return_inverse=True)[1]
        has_mates = np.bincount(self.stories)[self.stories] > 1
        self.anchors = np.flatnonzero(has_mates | halved)
        self.rivals = []
        starts = range(0, len(texts), BATCH)
        vectors = torch.cat([encode([t.content for t in texts[n : n + BATCH]]) for n in starts])
        stories = torch.tensor(self.stories, device=DEVICE)
        for rows, labels in zip(vectors.split(BATCH), stories.split(BATCH), strict=True):
            cosines = (rows @ vectors.T).masked_fill(labels[:, None] == stories, -1)
            self.rivals += cosines.topk(NEAREST).indices.tolist()

    def batch(self, random):
        """Strings, and the story of each."""
        size, chosen = min(BATCH, len(self.texts) // 3) // (2 if self.halved else 1), set()
        while len(chosen) < size:
            anchor = random.choice(self.anchors)
            mates = np.flatnonzero(self.stories == self.stories[anchor])
            chosen |= {anchor, *random.choice(mates, MATES)}
            chosen |= set(random.choice(self.rivals[anchor], RIVALS))
        texts, stories = [self.texts[n] for n in sorted(chosen)], self.stories[sorted(chosen)]
        if self.halved:
            return [t.title for t in texts] + [t.lead for t in texts], np.tile(stories, 2)
        leadless = random.random(len(texts)) < LEADLESS_CHANCE
        return [
            t.title if cut else t.content for t, cut in zip(texts, leadless, strict=True)
        ], stories


def pools_of(sets, encode, held_out):
    """By kind, the pools of all texts but those from the days of the windows `held_out`."""
    sets = [(one["kind"], one["name"], [Text(*text) for text in one["texts"]]) for one in sets]
    days = {text.day for _, name, texts in sets if name in held_out for text in texts}
    pools = defaultdict(list)
    for kind, _, texts in sets:
        kept = [text for text in texts if text.day not in days]
        if kept and (kind != "grouped" or len(kept) >= LEAST_TEXTS):
            pools[kind].append(Pool(kept, encode, halved=False))
        with_leads = [text for text in kept if text.lead]
        if kind == "grouped" and len(with_leads) >= LEAST_TEXTS:
            pools["halved"].append(Pool(with_leads, encode, halved=True))
    return pools


def contrastive_loss(vectors, stories):
    """Each pair from one story should outscore all of that article's pairs with other stories."""
    scores = vectors @ vectors.T / TEMPERATURE
    same = torch.tensor(stories[:, None] == stories, device=DEVICE)
    rivals = torch.logsumexp(scores.masked_fill(same, -1e4), 1, keepdim=True)
    mates = same & ~torch.eye(len(stories), dtype=torch.bool, device=DEVICE)
    losses = torch.nn.functional.softplus(rivals - scores) * mates
    return (losses.sum(1) / mates.sum(1).clamp(min=1)).mean()


def trained(sets, held_out=()):
    """The arrays of an adapter."""
    torch.manual_seed(0)
    random, encode = np.random.default_rng(0), Encoder()
    pools = pools_of(sets, encode, held_out)
    chances = np.array([KIND_WEIGHTS[kind] for kind in pools])
    adapters = encode.add_adapters()
    optimiser = torch.optim.AdamW([p for p in encode.model.parameters() if p.requires_grad])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, STEPS, pct_start=0.1)
    for step, kind in enumerate(random.choice(list(pools), STEPS, p=chances / chances.sum())):
        texts, stories = random.choice(pools[kind]).batch(random)
        loss = contrastive_loss(encode(texts), stories)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 200 == 0:
            print(f"step {step} of {STEPS}, {kind}: loss {loss.item():.3f}", flush=True)
    return {
        f"{name}.weight.{half}": matrix.detach().cpu().numpy().astype(np.float16)
        for name, adapter in adapters.items()
        for half, matrix in (("down", adapter.down), ("up", STRENGTH * adapter.up))
    }


def main(sets_path, out):
    torch.set_flush_denormal(True)
    sets = datasets.read_rows(sets_path)
    weights = hf_hub_download(datasets.ENCODER, "model.safetensors", revision=datasets.REVISION)
    base = hashlib.sha256(Path(weights).read_bytes()).hexdigest()[:16]
    for path, held_out in [(out, ()), *zip(datasets.STAND_INS, datasets.FOLDS, strict=True)]:
        np.savez(path, base=base, **trained(sets, held_out))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
