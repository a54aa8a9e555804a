"""A sample's columns, built once for all the steps of a fit."""

import numpy as np

from adlift.arrays import Floats
from adlift.encoding import Encoded
from adlift.learners.basis import Basis

# Up to here a dense product is quicker than turning the columns round for a sparse one.
FEW_LEVELS = 100


class Design:
    """Each block's sums are in single precision. The labels' columns come last."""

    def __init__(self, basis: Basis, features: Encoded) -> None:
        self._blocks = [(units, basis.columns(features[units])) for units in features.blocks()]
        self._one_hot = basis.one_hot(features)
        self._width = len(self._blocks[0][1])

    def scores(self, coefficients: Floats) -> Floats:
        dense = coefficients[: self._width].astype(np.float32)
        parts = [dense @ columns for _, columns in self._blocks]
        scores: Floats = np.concatenate(parts) + self._one_hot @ coefficients[self._width :]
        return scores

    def sums(self, weight: Floats) -> Floats:
        """Of each column, weighted."""
        single = weight.astype(np.float32)
        dense = np.sum([columns @ single[units] for units, columns in self._blocks], 0, float)
        return np.concatenate([dense, self._one_hot.T @ weight])

    def products(self, weight: Floats) -> Floats:
        """Of each two columns, weighted."""
        root = np.sqrt(weight).astype(np.float32)
        labels = self._one_hot.copy()
        labels.data *= np.repeat(root, np.diff(labels.indptr))
        levels = labels.shape[1]
        within, across = np.zeros((self._width, self._width)), np.zeros((levels, self._width))
        for units, columns in self._blocks:
            scaled = columns * root[units]
            within += scaled @ scaled.T
            if levels:
                own = labels[units]
                across += (own.toarray() if levels <= FEW_LEVELS else own).T @ scaled.T
        labels = labels.astype(float)
        return np.block([[within, across.T], [across, (labels.T @ labels).toarray()]])
