"""A vector for each node. `node2vec(graph)` is an `Embedding`, and `node2vec(dim=6)` a stage."""

from coterie.embeddings.deepwalk import deepwalk
from coterie.embeddings.dngr import dngr
from coterie.embeddings.embedding import Embedder, Embedding
from coterie.embeddings.graph_factorisation import graph_factorisation
from coterie.embeddings.graphwave import graphwave
from coterie.embeddings.grarep import grarep
from coterie.embeddings.harp import harp
from coterie.embeddings.hope import hope
from coterie.embeddings.laplacian_eigenmaps import laplacian_eigenmaps
from coterie.embeddings.line import line
from coterie.embeddings.node2vec import node2vec
from coterie.embeddings.sdne import sdne
from coterie.embeddings.struc2vec import struc2vec

__all__ = [  # noqa: RUF022, since listings and studies follow this order
    "deepwalk",
    "node2vec",
    "harp",
    "line",
    "dngr",
    "sdne",
    "graph_factorisation",
    "grarep",
    "hope",
    "laplacian_eigenmaps",
    "struc2vec",
    "graphwave",
    "EMBEDDINGS",
    "Embedder",
    "Embedding",
]

EMBEDDINGS: dict[str, Embedder] = {name: globals()[name] for name in __all__ if name.islower()}
