"""Train the low-rank adapter that makes the encoder tell events apart. Needs PyTorch.

python -m benchmarks.fit_adapter DATA OUT
"""

import hashlib
import sys
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModel, AutoTokenizer

from benchmarks import datasets

ADAPTED = ("query", "value", "dense")
RANK, STEPS, BATCH, TOKENS, TEMPERATURE, LEARNING_RATE = 16, 400, 96, 96, 0.03, 7e-4

# Part of the learned change does as well on news, and stays nearer to what the encoder knew.
STRENGTH = 0.7


class LowRank(torch.nn.Module):
    def __init__(self, frozen):
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(
            torch.randn(frozen.in_features, RANK) / frozen.in_features**0.5
        )
        self.up = torch.nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, rows):
        return self.frozen(rows) + rows @ self.down.to(rows.dtype) @ self.up.to(rows.dtype)


def encode(model, tokenizer, texts):
    by_length = np.argsort([len(text) for text in texts])
    vectors = []
    for chunk in np.array_split(by_length, max(1, len(texts) // 16)):
        tokens = tokenizer(
            [texts[i] for i in chunk],
            padding=True,
            truncation=True,
            max_length=TOKENS,
            return_tensors="pt",
        )
        vectors.append(model(**tokens).last_hidden_state[:, 0].float())
    return torch.nn.functional.normalize(torch.cat(vectors)[np.argsort(by_length)], dim=1)


def draw_batch(vectors, stories, random):
    """Articles with some of their story, and look-alikes of the same days from other stories."""
    chosen = set()
    while len(chosen) < BATCH:
        anchor = random.integers(len(stories))
        same = np.flatnonzero(stories == stories[anchor])
        if len(same) > 1:
            by_likeness = np.argsort(-vectors @ vectors[anchor])
            look_alikes = by_likeness[stories[by_likeness] != stories[anchor]][:6]
            mates = random.choice(same, min(3, len(same)), replace=False)
            chosen |= {anchor, *mates, *random.choice(look_alikes, 2)}
    return sorted(chosen)


def contrastive_loss(vectors, stories):
    """Each pair from one story should outscore all of that article's pairs with other stories."""
    scores = vectors @ vectors.T / TEMPERATURE
    same = torch.tensor(stories[:, None] == stories)
    rivals = torch.logsumexp(scores.masked_fill(same, -1e4), 1, keepdim=True)
    mates = same & ~torch.eye(len(stories), dtype=torch.bool)
    losses = torch.nn.functional.softplus(rivals - scores) * mates
    return (losses.sum(1) / mates.sum(1).clamp(min=1)).mean()


def main(data, out):
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    random = np.random.default_rng(0)
    tokenizer = AutoTokenizer.from_pretrained(datasets.ENCODER, revision=datasets.REVISION)
    model = AutoModel.from_pretrained(
        datasets.ENCODER,
        revision=datasets.REVISION,
        dtype=torch.bfloat16,
        attn_implementation="eager",
    )
    model.eval().requires_grad_(False)
    sets = [datasets.own_window(data, name) for name in datasets.ADAPTER_WINDOWS]
    sets.append(datasets.part(datasets.translations(data, "wmt_newstest"), "adapter"))
    texts = [[datasets.content(row) for row in rows] for rows in sets]
    stories = [np.array([row["story"] for row in rows]) for rows in sets]
    plain = [encode(model, tokenizer, window).numpy() for window in texts]

    adapters = {
        name: LowRank(module)
        for name, module in model.named_modules()
        if name.startswith("encoder.") and name.endswith(ADAPTED)
    }
    for name, adapter in adapters.items():
        model.set_submodule(name, adapter)
    optimiser = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, STEPS, pct_start=0.1)
    for step in range(STEPS):
        turn = step % len(sets)
        batch = draw_batch(plain[turn], stories[turn], random)
        vectors = encode(model, tokenizer, [texts[turn][i] for i in batch])
        loss = contrastive_loss(vectors, stories[turn][batch])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 20 == 0:
            print(f"step {step} of {STEPS}: loss {loss.item():.3f}", flush=True)

    base = hf_hub_download(datasets.ENCODER, "model.safetensors", revision=datasets.REVISION)
    weights = Path(base).read_bytes()
    arrays = {
        f"{name}.weight.{half}": getattr(adapter, half).detach().numpy().astype(np.float16)
        for name, adapter in adapters.items()
        for half in ("down", "up")
    }
    arrays |= {
        name: array * np.float16(STRENGTH) for name, array in arrays.items() if name.endswith(".up")
    }
    np.savez(out, base=hashlib.sha256(weights).hexdigest()[:16], **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
