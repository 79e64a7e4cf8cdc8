"""From a graph of opinions to the viewer's opinion of everyone in it. docs/evaluation.md has the rules.

- `graphs` reads the networkx graph into arrays.
- `network` keeps what can reach the viewer, with the best `chains`, and the `gateways` that all chains pass.
- A `cutset` is a series-parallel part of the network, in which no opinion counts twice.
- `hearing` chooses that part for one person, by `widening`, `lowering` and `independence`.
  A very long chain enters it as `passages`.
- `estimates` takes a plainer part for everyone at once, and `results` decides who gets which.
- `evaluation` is the way in, and `explaining` shows the work.
"""

from foafrec.ranking.evaluation import Evaluation, rank_experts

__all__ = ["Evaluation", "rank_experts"]
