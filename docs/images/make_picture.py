"""Remake the README's picture: python docs/images/make_picture.py"""

from pathlib import Path

import networkx as nx
import numpy as np
from matplotlib.figure import Figure

import coterie as ct

sizes = [34, 26, 22, 18, 30, 24, 20, 28, 22, 16]
families = np.array([0, 0, 0, 0, 1, 1, 1, 2, 2, 2])
chances = np.where(families[:, None] == families, 0.035, 0.002)
np.fill_diagonal(chances, 0.4)
tree = ct.hierarchy(nx.stochastic_block_model(sizes, chances, seed=1))

figure = Figure(figsize=(12, 4.2), layout="constrained")
left, middle, right = figure.subplots(1, 3, width_ratios=[5, 2.6, 4])
ct.plot.network(tree, 10, legend=False, ax=left)
ct.plot.dendrogram(tree, 10, leaves=10, ax=middle)
ct.plot.matrix(tree, 10, ax=right)
figure.savefig(Path(__file__).with_name("communities.png"), dpi=100)
