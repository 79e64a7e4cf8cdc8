"""A contract for import-linter. Its `acyclic_siblings` misses a circle through a package's `__init__`."""

import networkx as nx
from importlinter import Contract, ContractCheck, output


class NoCycles(Contract):
    def check(self, graph, verbose):
        imports = nx.DiGraph(
            {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
        )
        cycle = next(nx.simple_cycles(imports), None)
        return ContractCheck(kept=cycle is None, metadata={"cycle": cycle})

    def render_broken_contract(self, check):
        cycle = check.metadata["cycle"]
        output.print_error(" -> ".join([*cycle, cycle[0]]))
