"""The checks that a run is set to make, in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from citations.audit import audit
from citations.claims import Claim
from citations.draft import Draft
from citations.ledger import Ledger
from providers.model import Model
from providers.runtime import in_thread, load
from research_agent.checking.local_model import load_model
from research_agent.checking.review import Reviewer
from research_agent.events import Checking, Emit
from research_agent.report import Usage
from research_agent.settings import Settings


@dataclass(frozen=True)
class Checked:
    draft: Draft
    claims: Sequence[Claim] = ()
    notes: Sequence[str] = ()


class Checker:
    """Our own draft may be corrected and gets one review call. Someone else's is left as it is, and gets enough."""

    def __init__(
        self,
        settings: Settings,
        model: Model | None,
        usage: Usage,
        emit: Emit,
        *,
        own_draft: bool,
        private: bool = True,
    ) -> None:
        self._settings = settings
        self._emit = emit
        self._own_draft = own_draft
        self._reviewer = None
        if model and settings.check in ("auto", "model"):
            self._reviewer = Reviewer(model, usage, emit, private, own_draft, most_calls=1 if own_draft else None)

    @property
    def reviews(self) -> bool:
        return self._reviewer is not None

    async def check(self, draft: Draft, ledger: Ledger) -> Checked:
        self._emit(Checking())
        claims = await in_thread(lambda: audit(draft, ledger, move_markers=self._own_draft))
        return Checked(draft, claims, await self.settle(claims, ledger))

    async def settle(self, claims: Sequence[Claim], ledger: Ledger) -> list[str]:
        """Take further the claims that code left open, and return notes for the reader."""
        open_claims = [claim for claim in claims if not claim.finding.settled]
        if open_claims and self._reviewer:
            return await self._reviewer.review(open_claims, ledger)
        if open_claims and self._settings.check == "nli":
            meaning = await load("citations.meaning.judge")
            model = await in_thread(load_model, self._settings.nli_model)
            for claim in open_claims:
                if not claim.derivation:
                    claim.finding = await in_thread(meaning.weigh, claim, ledger, model)
        return []
