"""A model's terms, and the design matrix that they give for any rows of x."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, product

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.least_squares.solution import Carry, Expansion
from sheetfit.core.terms.factors import Categorical, Factor, Numeric
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.transforms.base import IDENTITY


@dataclass(frozen=True)
class Term:
    """A product of factors. It has a column for each way of taking one column from every factor."""

    factors: tuple[Factor, ...]

    @property
    def labels(self) -> list[str]:
        return list(map(" × ".join, product(*(factor.labels for factor in self.factors))))

    def values(self, x: Floats) -> Floats:
        """Its columns as they are labelled, one to a row."""
        values, *others = (factor.values(x[:, factor.column]) for factor in self.factors)
        for other in others:
            values = (values[:, None] * other).reshape(-1, len(x))
        return values

    def fill(self, x: Floats, out: Floats) -> None:
        """Write the solver's columns, in which a lone factor's powers are centred."""
        first, *others = self.factors
        if others:
            out[:] = self.values(x)
        else:
            first.fill(x[:, first.column], out)


@dataclass(frozen=True, eq=False)
class Design:
    """The terms are one main effect for each column of x, in order, and then any products."""

    terms: tuple[Term, ...]
    logs_y: bool = False
    # Where the terms were chosen automatically, this stands in for a gap in each column of x.
    stand_ins: Floats | None = None

    @cached_property
    def factors(self) -> list[Factor]:
        """The main effect of each column."""
        return [term.factors[0] for term in self.terms if len(term.factors) == 1]

    @cached_property
    def columns(self) -> list[int]:
        """The columns of x that have terms."""
        return [factor.column for factor in self.factors if factor.labels]

    @cached_property
    def products(self) -> list[Term]:
        return list(self.terms[len(self.factors) :])

    @cached_property
    def numeric(self) -> list[Numeric]:
        return [factor for factor in self.factors if isinstance(factor, Numeric)]

    @cached_property
    def categorical(self) -> list[Categorical]:
        return [factor for factor in self.factors if isinstance(factor, Categorical)]

    @cached_property
    def curves(self) -> list[Numeric]:
        return [factor for factor in self.numeric if factor.degree > 1]

    @cached_property
    def is_plain(self) -> bool:
        """Whether the design matrix is x itself."""
        plain = [f for f in self.numeric if f.degree == 1 and f.transform is IDENTITY]
        return len(plain) == len(self.terms)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """A name for each column of the design matrix."""
        return tuple(label for term in self.terms for label in term.labels)

    @cached_property
    def spans(self) -> list[slice]:
        """Where each term lies among those columns."""
        stops = list(accumulate(len(term.labels) for term in self.terms))
        return list(map(slice, [0, *stops], stops, strict=False))

    def column_of(self, position: int) -> int:
        """The column of x behind one of the design matrix; for a product, the first."""
        term = next(t for t, s in zip(self.terms, self.spans, strict=True) if position < s.stop)
        return term.factors[0].column

    def scaled_y(self, y: Floats) -> Floats:
        return np.log(y) if self.logs_y else y

    def unscaled_y(self, fitted: Floats) -> Floats:
        return np.exp(fitted) if self.logs_y else fitted

    def filled(self, x: Floats) -> Floats:
        """x with any stand-ins. A row with nothing in it stays so, and gets no prediction."""
        if self.stand_ins is None:
            return x
        is_gap = np.isnan(x)
        return np.where(is_gap & ~is_gap.all(axis=1, keepdims=True), self.stand_ins, x)

    def filled_sample(self, sample: Sample) -> Sample:
        return sample if self.stand_ins is None else replace(sample, x=self.filled(sample.x))

    def matrix(self, x: Floats) -> Floats:
        """The solver's columns. A gap, an unseen category or a missing log gives NaN."""
        x = self.filled(x)
        if self.is_plain:
            return x
        columns = np.empty((len(self.labels), len(x)))
        for term, span in zip(self.terms, self.spans, strict=True):
            check_deadline()
            term.fill(x, columns[span])
        return columns.T

    def term_values(self, x: Floats) -> Floats:
        """The columns as they are labelled, one to a row, with plain powers."""
        return x.T if self.is_plain else np.concatenate([term.values(x) for term in self.terms])

    def centred_at(self, values: Floats) -> Design:
        """The same terms, with powers taken about these values, of which each label has one."""
        terms = list(self.terms)
        for curve in self.curves:
            centre = values[self.spans[curve.column].start]
            terms[curve.column] = Term((replace(curve, centre=centre),))
        return replace(self, terms=tuple(terms))

    @property
    def carries(self) -> list[Carry]:
        carries = []
        for curve in self.curves:
            start = self.spans[curve.column].start
            for lower, power, count in curve.carries():
                term = start + lower if lower else 0
                carries.append(Carry(term, start + power, count, -curve.centre, power - lower))
        return carries

    def expansion(self, x: Floats) -> Expansion | None:
        if self.is_plain and not self.logs_y:
            return None
        sizes = np.zeros(len(self.labels) + 2)
        sizes[-1] = self.logs_y
        for factor in self.numeric:
            sizes[1:][self.spans[factor.column]] = factor.hidden_sizes(x[:, factor.column])
        return Expansion(sizes, self.carries, partial(self._lost, x) if self.curves else None)

    def _lost(self, x: Floats) -> Floats:
        lost = np.zeros((len(self.labels), len(x)))
        for curve in self.curves:
            curve.fill_lost(x[:, curve.column], lost[self.spans[curve.column]])
        return lost
