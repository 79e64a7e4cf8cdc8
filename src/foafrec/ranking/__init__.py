"""From a graph of opinions to the viewer's opinion of everyone in it. docs/evaluation.md has the method.

- `evaluation` is the way in, and `explaining` shows the work.
- `graphs` reads the networkx graph into arrays. `network` keeps what can reach the viewer.
- `chains` finds the strongest chain to each author that avoids the person in question.
- `fusion` fuses opinions where those chains meet, and `distrust` scales the voices of disputed go-betweens.
  Together they give `estimates` of everyone at once.
- For a shortlist, the `exact` evaluation keeps the recommenders' `independence` and adds `parallel_paths`,
  both from the best `offers`, as far as the `subgraph` stays series-parallel.
- `queries` pairs each person with their dominators, and `results` caps those voices at their own results.
"""

from foafrec.ranking.evaluation import Evaluation, rank_experts

__all__ = ["Evaluation", "rank_experts"]
