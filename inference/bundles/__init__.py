"""Bundles: folders of graphs, graders and norms, and how they come to be."""
