"""The name of every measure, in the order in which results list them."""

TEAM_MEASURES = (
    *("points", "deliveries", "expired", "wrong_dishes", "fires", "completion_rate"),
    *("concurrent_activity", "functional_delay_s"),
    *("handoffs_constructive", "handoffs_looping", "handoffs_irrelevant"),
    *("blocked_moves", "duplicated_work", "food_wasted", "out_of_reach_s"),
    *("longest_stall_ticks", "initiative_entropy"),
    *("tick_late_p50_ms", "tick_late_p99_ms", "tick_late_max_ms"),
)
TALK_MEASURES = (
    *(
        "requests",
        "requests_done",
        "request_ack_s",
        "request_done_s",
        "announcements_kept",
        "rule_violations",
    ),
    *("messages", "questions_answered", "halts", "proposals_accepted", "feedback_s", "interventions"),
)
SEAT_MEASURES = (
    *("name", "score", "noop_share", "idle_share", "thinking_idle_share", "contribution", "reversals"),
    *("thoughts_asked", "thoughts_applied", "thoughts_dropped", "thoughts_failed", "thoughts_overrun"),
    *("latency_p50_s", "latency_p95_s", "planned_share", "plan_age_s", "tokens_in", "tokens_out", "cost_usd"),
    *("thoughts_provider_failed", "thoughts_overlapped", "first_token_s", "tokens_per_s"),
    *("goal_accuracy", "role_accuracy", "fact_accuracy"),
    *TALK_MEASURES,
    *("see_delay_s", "act_delay_s", "say_delay_s"),
    *("rtt_p50_ms", "rtt_p99_ms", "action_age_ticks", "on_time_share", "net_dropped", "disconnects"),
    *("cpu_p50_ms", "cpu_p95_ms", "too_slow_share"),
)
SEAT_COUNTS = (
    *("reversals", "requests", "requests_done", "rule_violations", "messages", "questions_answered", "halts"),
    *("interventions", "tokens_in", "tokens_out", "cost_usd", "net_dropped", "disconnects"),
    *(name for name in SEAT_MEASURES if name.startswith("thoughts_")),
)
"""Those of a seat's measures that are summed over seats, as in `agents.messages`. The others are averaged."""
