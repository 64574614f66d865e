"""What `choice` needs of the compiled engine."""

from statesearch.engine.compiled.best_first import CompiledBestFirst
from statesearch.engine.compiled.depth_first import CompiledDepthFirst
from statesearch.engine.compiled.family import Family
from statesearch.engine.compiled.verify import SpotChecks, verify

__all__ = ["CompiledBestFirst", "CompiledDepthFirst", "Family", "SpotChecks", "verify"]
