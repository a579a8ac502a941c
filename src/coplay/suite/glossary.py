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

BASELINES = {
    "fast": "coplay's fast mind alone. It cooks well for the orders that it sees, and never thinks.",
    "keyword": "The fast mind, with a rule that takes each dish named in a message for an order.",
    "dual": "The fast mind, steered by coplay's built-in planner, which is a program and no language model.",
}
TERMS = Table(
    ("Term", "Meaning"),
    [
        ("Scenario", "A kitchen and the partners in it. A family is those that hide one kind of fact."),
        ("Seed", "Decides a game's orders and its partners' choices. Each scenario is played on each seed."),
        ("Fast mind", "The part of an agent that walks and cooks in every tick, by the plan in force."),
        ("Thought", "One question to a model or a planner. Its answer is a plan."),
        ("Latency", "The game time from asking a thought to getting its answer. The game does not wait."),
        ("Oracle", "The fast mind, handed each hidden fact. No candidate may be."),
        (
            "Fact accuracy",
            "For each thought asked while something was hidden: the facts that its plan names rightly, "
            "divided by the number of facts or of its guesses, whichever is greater. Then the mean.",
        ),
        (
            "Plain share",
            "Where nothing is hidden, the candidate's points over the fast mind's. Below 1 is harm.",
        ),
        ("Fingerprint", "A hash of the scenarios, and of how this coplay plays their floors and ceilings."),
    ],
    words=2,
)


def family_table(families: Iterable[str]) -> Table | str:
    rows = [(name, HIDDEN[name]) for name in families if name in HIDDEN]
    return Table(("Family", "What is hidden from the candidate"), rows, words=2) if rows else ""
