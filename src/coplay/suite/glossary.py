"""What a reader who has only a bench's report must be told."""

from collections.abc import Iterable

from coplay.reports.blocks import Table

SCALE = (
    "The candidate cooks beside simulated partners, in kitchens where a fact that matters is hidden from it. "
    "In each scenario its score is 100 × (its points − the floor's) ÷ (the ceiling's − the floor's), from "
    "mean points on the same seeds. The floor is the best player in that scenario who does not "
    "think. The ceiling is the oracle, a player who is handed each hidden fact at once. A family's score is "
    "the mean of its scenarios', and each family weighs the same. Scores are not clipped: below 0 is worse "
    "than the floor. The partners are not people, so this is no result with people."
)
HIDDEN = {
    "told": "Orders that the partner tells of",
    "watched": "Orders that show in what the partner fetches",
    "booked": "Orders that are told long before they open",
    "preference": "The one dish that the partner is making",
    "unaware": "The orders that the partner has missed",
    "convention": "Orders that the partner signals in a private code",
}


def family_table(families: Iterable[str]) -> Table | str:
    rows = [(name, HIDDEN[name]) for name in families if name in HIDDEN]
    return Table(("Family", "What is hidden from the candidate"), rows, words=2) if rows else ""
