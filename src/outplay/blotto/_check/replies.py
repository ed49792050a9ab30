"""The claim behind every `optimal` in Blotto: that no reply to a weighted field passes a bar."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.blotto._check import saved
from outplay.blotto._check.points import taking_more
from outplay.blotto._check.rules import Referee
from outplay.blotto._model import limits
from outplay.blotto._model.proofs import digest, node_type
from outplay.core.arrays import Array
from outplay.core.search import Search, UnfinishedError
from outplay.files.document import Document
from outplay.files.packing import unpack
from outplay.files.verdict import Claims


@dataclass(frozen=True)
class Replies:
    """The replies of an army to a field. A score of `halves` has the value `unit` × it − `less`.

    `tie` is the halves that a tied castle gives, for points. `tree` is a saved proof, for wins.
    """

    document: Document
    referee: Referee
    soldiers: int
    theirs: Array
    weights: Array
    by_wins: bool
    unit: Fraction
    less: Fraction = Fraction(0)
    tie: int = 1
    tree: str | None = None

    def values(self, ours: Array) -> list[Fraction]:
        if self.by_wins:
            halves = self.referee.net_wins(ours, self.theirs, self.weights) + self.weights.sum()
        else:
            halves = self.referee.points(ours, self.theirs, self.weights, self.tie)
        return [self.unit * Fraction(each) - self.less for each in halves.tolist()]

    def check_none_beats(
        self, value: Fraction, claim: str, claims: Claims, but: Collection[tuple[int, ...]] = ()
    ) -> None:
        """Prove or refute that no reply `but` these gets more than `value`."""
        try:
            for reply in self._candidates(claims.search, (value + self.less) / self.unit):
                if reply not in but and (gets := self.values(np.array([reply]))[0]) > value:
                    listed = ",".join(map(str, reply))
                    claims.test(False, claim, f"{listed} gets {float(gets):.12g}")
                    return
                if claims.search.over:
                    raise UnfinishedError
        except UnfinishedError:
            lacking = "the file's proof does not show it" if self.tree else "the file has no proof"
            claims.skip(claim, "the check was stopped" if claims.search.over else lacking)
        else:
            claims.proves(True, claim)

    def _candidates(self, search: Search, bar: Fraction) -> Iterator[tuple[int, ...]]:
        field, worths = (self.theirs, self.weights), self.referee.units
        if not self.by_wins:
            return taking_more(search, self.referee, self.soldiers, *field, self.tie, bar)
        from outplay.blotto._check.boxes import subtree_ends, winning_more

        kind, most = node_type(self.soldiers, len(worths)), limits.PROOF_BOXES.most
        tree = np.zeros(1, kind)
        if self.tree is not None:
            tree = unpack(self.tree, kind, self.document.name, most)
        tree = tree.astype(np.promote_types(kind, np.uint16))
        ends = subtree_ends(tree)
        if ends[0] != len(tree):
            self.document.fail("the proof is not a whole tree of boxes")
        return winning_more(search, self.soldiers, worths, *field, bar, tree, ends)


def check_digest(
    proof: saved.Proof, terms: Sequence[object], numbers: Sequence[Any], claims: Claims
) -> bool:
    return claims.test(
        proof.digest == digest(terms, numbers, proof.trees),
        "the proof is whole, and was made for this problem, these bounds and this tolerance",
    )
