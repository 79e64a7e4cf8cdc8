"""From a graph of opinions to the viewer's opinion of everyone in it. docs/evaluation.md has the rules.

graphs     reads the networkx graph into arrays
network    keeps what can reach the viewer, with the best `chains` and the `gateways` that all chains pass
cutset     a series-parallel part of the network, and its value
hearing    chooses that part for one person, by `widening` and `lowering`
estimates  a cheaper part for everyone at once
evaluation puts these together, and `explaining` shows the work
"""

from foafrec.evaluate.ranking.evaluation import Evaluation, rank_experts

__all__ = ["Evaluation", "rank_experts"]
