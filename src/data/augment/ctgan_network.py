"""Train the ctgan package's generator and critic, by the method of Xu et al. (2019).

For speed, a step takes all columns and rows at once, runs each network once, and updates both
together. The package's own loop updates them in turn.
"""

from collections.abc import Container, Sequence

import numpy as np
import torch
from ctgan.synthesizers.ctgan import Discriminator, Generator
from torch import Tensor

from ...util.arrays import Floats, Ints

# Smaller than the package's defaults, which take twice as long and fit lab tables no better.
BATCH, NOISE, WIDTHS = 200, 32, (128, 128)
TEMPERATURE, PENALTY = 0.2, 10
EXPONENTS = (-60.0, 80.0)  # Single precision holds the sums of these powers.


class Conditions:
    """A condition is one value of one discrete column, and a batch is drawn to suit them."""

    def __init__(self, marks: Sequence[Floats], rows: int) -> None:
        """`marks` has a 0/1 block for each discrete column."""
        self.width = sum(block.shape[1] for block in marks)
        every = np.hstack([*marks] or [np.ones((rows, 1))])
        self.counts = every.sum(axis=0).astype(np.intp)
        self.holders, self.starts = np.nonzero(every.T)[1], np.cumsum(self.counts) - self.counts
        # Training by sampling: rare values come up by the logarithm of their counts.
        weights = [np.log1p(block.sum(axis=0)) for block in marks] or [np.ones(1)]
        self.chances = np.concatenate([own / own.sum() for own in weights]) / len(weights)
        self.vectors = torch.eye(len(self.counts))[:, : self.width]

    def draw(
        self, count: int, weights: Floats | Ints, rng: np.random.Generator
    ) -> tuple[Tensor, Tensor]:
        """Return conditions as 0/1 vectors, and for each a real row that meets it."""
        values = rng.choice(len(weights), count, p=weights / weights.sum())
        rows = self.holders[self.starts[values] + rng.integers(self.counts[values])]
        return self.vectors[values], torch.from_numpy(rows)


class Outputs:
    """Turns the generator's outputs into blocks: a tanh for a number, else a Gumbel softmax."""

    def __init__(self, widths: Sequence[int], numbers: Container[int]) -> None:
        owner = torch.arange(len(widths)).repeat_interleave(torch.tensor(widths))
        self.numbers = torch.tensor([k in numbers for k in owner.tolist()])
        self.siblings = (owner[:, None] == owner).float()

    def __call__(self, raw: Tensor) -> Tensor:
        gumbel = -torch.rand_like(raw).clamp_min_(1e-9).log_().neg_().log_()
        return torch.where(self.numbers, raw.tanh(), self.shares((raw + gumbel) / TEMPERATURE))

    def shares(self, logits: Tensor) -> Tensor:
        """Take the softmax of each block that `logits` holds, from the first."""
        powers, width = logits.clamp(*EXPONENTS).exp(), logits.shape[1]
        return powers / (powers @ self.siblings[:width, :width])


def losses(critic: Discriminator, real: Tensor, fake: Tensor) -> tuple[Tensor, Tensor]:
    """Return WGAN-GP's losses from one pass. Each has a gradient for its own network alone.

    The critic's first layer is linear, and by far its widest. So rows are interpolated behind it,
    and only the slopes that are needed go back through it.
    """
    packs, (first, *others) = len(real) // critic.pac, critic.seq
    ends = first(torch.cat([real, fake.detach()]).view(2 * packs, -1))
    scores = hidden = torch.cat([ends, ends[packs:].lerp(ends[:packs], torch.rand(packs, 1))])
    for layer in others:
        scores = layer(scores)
    (slopes,) = torch.autograd.grad(scores.sum(), hidden, create_graph=True)
    _, at_fake, between = slopes.view(3, packs, -1)
    of_real, of_fake, _ = scores.view(3, packs).mean(dim=1)
    penalty = PENALTY * ((between @ first.weight).norm(dim=1) - 1).square().mean()
    pull = (at_fake.detach() @ first.weight.detach()).ravel()
    return of_fake - of_real + penalty, -(pull @ fake.ravel()) / packs


def train_and_sample(
    blocks: Sequence[Floats], numbers: Container[int], count: int, steps: int, discrete: int
) -> list[Floats]:
    """The first `discrete` blocks are columns to condition on. `numbers` are not probabilities."""
    rng = np.random.default_rng(torch.initial_seed())
    widths = [block.shape[1] for block in blocks]
    # Each real row shows one cluster of each number, as the generator's rows do.
    marked = [
        block if k in numbers else np.eye(block.shape[1])[block.argmax(axis=1)]
        for k, block in enumerate(blocks)
    ]
    table = torch.tensor(np.hstack(marked), dtype=torch.float32)
    conditions, outputs = Conditions(blocks[:discrete], len(table)), Outputs(widths, numbers)
    generator = Generator(NOISE + conditions.width, WIDTHS, sum(widths))
    critic = Discriminator(sum(widths) + conditions.width, WIDTHS)
    weights = [*generator.parameters(), *critic.parameters()]
    optimizer = torch.optim.Adam(weights, 2e-4, (0.5, 0.9), weight_decay=1e-6, fused=True)

    def generate(wanted: Tensor) -> Tensor:
        return generator(torch.cat([torch.randn(len(wanted), NOISE), wanted], dim=1))

    for _ in range(steps):
        wanted, rows = conditions.draw(BATCH, conditions.chances, rng)
        raw = generate(wanted)
        fake = torch.cat([outputs(raw), wanted], dim=1)
        real = torch.cat([table[rows], wanted], dim=1)[torch.randperm(BATCH)]
        critic_loss, generator_loss = losses(critic, real, fake)
        missed = -(wanted * outputs.shares(raw[:, : conditions.width]).log()).sum() / BATCH
        optimizer.zero_grad()
        (critic_loss + generator_loss + missed).backward(inputs=weights)
        optimizer.step()

    with torch.no_grad():
        wanted, _ = conditions.draw(-(-count // BATCH) * BATCH, conditions.counts, rng)
        drawn = torch.cat([outputs(generate(part)) for part in wanted.split(BATCH)])[:count]
    return [block.double().numpy() for block in drawn.split(widths, dim=1)]
