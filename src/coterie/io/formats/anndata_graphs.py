"""The cells of an AnnData object or .h5ad file, as their neighbour graph or as points."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import issparse

from coterie.core.errors import InputError, MissingExtraError
from coterie.core.graph import Graph, Reading
from coterie.core.spelling import option
from coterie.io.readers.builder import amend_reading
from coterie.io.readers.matrices import graph_of_matrix
from coterie.io.readers.node_names import distinct_names
from coterie.io.readers.point_graphs import graph_from_points
from coterie.io.readers.read_options import POINT_OPTIONS, Options, choose
from coterie.io.readers.source import Source


def graph_from_anndata(data: Any, options: Options) -> Graph:
    """The neighbour graph is found as scanpy's Leiden finds it."""
    names, notes = distinct_names(data.obs_names.tolist(), range(data.n_obs))
    if options.format == "points":
        return amend_reading(_from_coordinates(data, names, options), *notes)
    options.only(("layer",), "AnnData")
    if options.layer is None and _graph_key(data, None) not in data.obsp:
        raise InputError(
            "The AnnData has no neighbour graph. Run scanpy.pp.neighbors first, name a matrix "
            f"of obsp with {option('layer')}, or pass {option(format='points')}."
        )
    keys = list(data.obsp)
    key = keys[choose(_graph_key(data, options.layer), keys, "matrix in obsp called", "layer")]
    reading = Reading(format="AnnData", columns={"weight": key}, notes=tuple(notes))
    return graph_of_matrix(data.obsp[key], names, reading, options)


def _graph_key(data: Any, layer: Any) -> Any:
    neighbours = data.uns.get(layer or "neighbors", {})
    return neighbours.get("connectivities_key", layer or "connectivities")


def _coordinates_key(data: Any, layer: Any) -> Any:
    return layer or ("X_pca" if "X_pca" in data.obsm else "X")


def _from_coordinates(data: Any, names: list[Any], options: Options) -> Graph:
    options.only(("format", "layer", *POINT_OPTIONS), "AnnData")
    keys = ["X", *data.obsm]
    key = keys[
        choose(_coordinates_key(data, options.layer), keys, "matrix in obsm called", "layer")
    ]
    if (values := data.X if key == "X" else data.obsm[key]) is None:
        raise InputError(f"The AnnData has no X. Name a matrix of obsm with {option('layer')}.")
    values = values.to_memory() if hasattr(values, "to_memory") else values
    graph = graph_from_points(values if issparse(values) else np.asarray(values), names, options)
    return amend_reading(graph, f"The points are the rows of {key}, as it stands.")


def read_h5ad(source: Source, options: Options) -> Graph:
    """The stored neighbour graph or else the points, with `obs` for attributes."""
    try:
        import anndata
        import h5py
    except ImportError:
        raise MissingExtraError("Reading .h5ad needs anndata. Run: pip install anndata") from None

    try:
        with source.open() as stream, h5py.File(stream) as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of repeated names, which get a note
            parts = {
                name: anndata.io.read_elem(file[name])
                for name in ("obs", "obsm", "obsp", "uns")
                if name in file
            }
            data = anndata.AnnData(**parts)
            layer = options.layer
            has_graph = layer is not None or _graph_key(data, None) in data.obsp
            as_points = options.format == "points" or not has_graph or layer in ("X", *data.obsm)
            # The counts are by far the largest part, so they are read only if they are needed.
            if as_points and "X" in file and _coordinates_key(data, layer) == "X":
                data = anndata.AnnData(anndata.io.read_elem(file["X"]), **parts)
    except Exception as error:  # h5py and anndata have many ways to say "damaged"
        raise InputError("This is no whole .h5ad file. Write it again with anndata.") from error
    graph = graph_from_anndata(data, replace(options, format="points" if as_points else None))
    return replace(graph, attributes=data.obs.reset_index(drop=True) if data.obs.shape[1] else None)
