"""Every number that tunes the fast mind. Costs are in ticks unless a line says otherwise."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    """The fast mind's tunable numbers. None of them is for a particular kitchen."""

    # Which dishes to work on.
    spare_dishes: int = 2
    """For so many dishes, the parts that keep are made ahead of any order."""
    fire_soon: int = 60
    """Within so many ticks of a fire, the dish that takes the food comes first."""
    keep_share: float = 0.3
    """Food is put on only if the work before its dish takes under this share of the time until it burns."""
    hope_share: float = 0.5
    """An order is hopeless if it would be late even with this share of its estimated work."""
    cooker_share: float = 0.7
    """The share of a dish's work for which its cooker stands idle."""
    serving_ticks: int = 3
    """The least ticks from food to a served dish, or from an ingredient to a started cooker."""
    shared_crossing: float = 0.5
    """In dividing roles, a way over a hatch counts as this share of the kitchen's width plus height."""
    turnover_ticks: int = 12
    """The ticks reckoned for emptying a cooker and filling it again."""
    work_scale: float = 1.0
    """The factor on estimated work when orders are checked against their deadlines."""
    booking_ticks: int = 15
    """A dish for an order that is not open yet sets out for the window so many ticks before it opens."""
    horizon: int = 300
    """With deadlines, the end of the game plays no part until it is this near."""
    closing_share: float = 0.7
    """A last dish is hurried if it can still be served with this share of its estimated work."""
    closing_ticks: int = 120
    """In so many last ticks, no dish is begun that the end would cut off. A shorter game is only a trial."""
    pressed_ticks: int = 30
    """An order is pressed if it would be served with fewer ticks than this to spare."""
    standing_horizon: int = 60
    """With standing orders, the end of the game plays no part until it is this near."""

    # Ranks. A need has its goal's place in the queue, from 0, plus these. The lowest is the most pressing.
    rank_unasked: float = 3
    """For a dish that comes after those that were asked for."""
    rank_pressed: float = -3
    """For a pressed order, and those that are due before it."""
    rank_cook_early: float = -0.5
    """For putting on food that will cook while the rest of its dish is made."""
    rank_closing: float = -5
    """For putting on the last food that can be served before the game ends. What is ready can wait."""
    rank_plate_waits: float = -1
    """For bringing a part to a plate that is set out for it."""
    rank_unready: float = 3
    """For setting out a plate whose other parts are not under way."""
    rank_shelve: float = 3
    """For setting out the part instead."""
    rank_in_turn: float = 4
    """For a lone chef who works in rounds: for each step, and each dish, that comes before."""
    rank_partial: float = 2
    """For taking food from a cooker on a plate that cannot be finished yet."""
    rank_clear_board: float = 4
    """For emptying a board."""
    rank_unfinished: float = 1.5
    """Against giving a plate to a goal that it does not complete."""
    rank_ahead: float = 20
    """The whole rank of work for no open order."""
    rank_rescue: float = -8
    """For taking out food that is about to burn. It counts from the first place in the queue."""
    rescue_ticks: int = 25
    """Food is about to burn within so many ticks of its fire."""
    fire_ticks_a_rank: int = 10
    """Food that will burn lifts its dish by one rank in so many ticks."""
    spare_counters: int = 3
    """Work ahead is done only while more counters than this are free."""
    free_shelves: int = 1
    """A plate for a later dish is set out only if so many counters of its room stay free."""
    fewest_plates: int = 2
    """So many plates may be in use, however few the counters."""
    counters_past_plates: int = 2
    """Beside a hatch, the plates in use leave so many of their room's counters to other things."""
    board_queue: int = 2
    """At most so many foods are fetched for each free board."""
    round_shelves: int = 8
    """So many counters, the nearest to the plates and the pantry, are tried for a lone chef's plate."""
    round_parts: int = 3
    """A round is worked out for a dish of at most so many parts."""
    stop_ticks: int = 4
    """The ticks reckoned from one part to the next on a plate's round."""

    # What a bid costs beyond its own ticks.
    drop: float = 4.0
    """Putting down an item only to free the hands."""
    drop_dish: float = 40.0
    """The same, for a dish that is ready for its order."""
    hand_over: float = 0.5
    """Any hand-over."""
    fetch_anew: float = 1.0
    """Fetching an item while a like one lies about."""
    full_hatch: float = 6
    """The wait until a full hatch is clear."""
    full_hatch_wanted: int = 60
    """The same, if its item should not be moved aside."""
    room_crossing: int = 12
    """Each further room that an item must cross."""
    way_back: float = 0.75
    """The share of the way back to a load's source that counts as labour."""
    most_sources: int = 6
    """The most sources, or hatches, that are compared."""

    # Where to put things down.
    near_counters: int = 32
    """So many counters, the nearest, are looked at first."""
    pantry_trips: float = 2
    """How often the way from a plate's counter to its plain parts is walked."""
    keep_hatch_clear: float = 20
    """The ticks that a chef walks to keep a counter between rooms clear."""
    keep_island_clear: float = 3
    """The same, for a counter with two sides in one room."""

    # The order of the schedule.
    ticks_a_rank: float = 3.0
    """The ticks by which a need gives way to one that is a rank before it."""
    effort: float = 0.15
    """How much a bid's labour counts in the choice of which need comes next."""
    stocking_delay: float = 0.0
    """Bringing an ingredient nearer may make the chef so many ticks late."""
    unsteady_rest: float = 12.0
    """The ticks for which an unsteady chef is not counted on again after a job."""
    long_wait: float = 7
    """A wait of so many ticks is filled with other work."""
    tardiness: float = 10
    """That other work may make the chef so many ticks late."""
    short_wait: float = 3
    """A wait of so many ticks is filled by bringing an ingredient nearer."""

    # What steering adds to the cost of a need.
    first: float = -200.0
    """Work that is to come first."""
    off_role: float = 25.0
    """Work outside the chef's own roles. For a partner it is twice this."""
    in_role: float = -8.0
    """For a partner, work within its roles."""
    claimed: float = -25.0
    """For a partner, work that it has claimed."""
    rivalry: float = 30.0
    """For a partner, work whose points a wholly selfish chef wants for itself."""

    # Errands, and what the chef has passed. Seconds are for what a person waits for.
    linger_seconds: float = 2.0
    """How long a chef stays where it has made way, or was sent."""
    errand_seconds: float = 10.0
    """An errand fails after so long with no progress."""
    passed_ticks: int = 300
    """For so long, the chef does not take back an item that it has passed."""
    passed_ticks_full: int = 40
    """The same, for an item on a hatch while all the hatches of its room are full."""

    offer_ticks: int = 20
    """A partner who does nothing for so long, while a supply waits for it, has habits of its own."""
    offer_again_ticks: int = 10
    """From then on, a supply that waits so long is taken back and offered anew."""
    proven_patience: int = 2
    """The factor on both, for a partner who has taken supplies as they came."""
    run_to_trust: int = 8
    """After taking so many in a row it is trusted again. Each relapse makes the run so many times longer."""

    # Keeping to a job.
    review_ticks: int = 16
    """The jobs are assigned again at least this often."""
    switch_cost: float = 2.0
    """The ticks that another job must save before a steady chef turns from its own."""
    switch_cost_in_doubt: float = 6.0
    """The same, beside a doubtful partner."""
    switch_cost_undone: float = 20.0
    """Added to that each time the chef undoes its own use of a counter."""
    loop_uses: int = 3
    """So many times in a row of taking and putting back at one counter are a loop."""
    loop_ticks: int = 20
    """The ticks for which the item of a loop is then left alone."""
    blocked_rest: int = 40
    """The ticks for which a chef who cannot get through leaves its load to the others."""
    blocked_rest_in_doubt: int = 10
    """The same, beside a doubtful partner."""

    # How far a partner is counted on.
    steady_pace: float = 0.75
    """The pace from which a partner is steady."""
    slowest_pace: float = 0.3
    """No partner is taken to be slower than this."""
    pace_learning: float = 0.05
    """The weight of the newest tick in a partner's pace."""
    pace_trust: int = 6
    """A partner starts as if it had kept pace for so many ticks, so its first ticks weigh more."""
    doubt_ticks: int = 2
    """After wasting so many ticks, a partner is no longer expected to keep to the schedule."""
    absent_ticks: int = 8
    """After standing idle for so many ticks, a partner is taken for a wall."""
    lost_ticks: int = 25
    """After wasting so many ticks, a partner and what it holds are left out of the schedule."""
    lost_ticks_idle: int = 6
    """The same, for a quick chef who would otherwise have nothing to do."""
    lead_delay: float = 10.0
    """The ticks that a quick chef adds to all work of a slow partner, so as to do what is pressing itself."""
    lead_reaction: float = 8.0
    """The ticks that such a partner is taken to lose after a wait at a cooker."""
    lead_head_start: float = 4.0
    """And the head start of the work that it has begun."""
    lead_hand_over: float = 3.0
    """What it costs a quick chef, beyond the ticks, to hand an item to a slow partner by choice."""
    lead_queue: float = 8.0
    """What it costs it to go to a station from the cell that a slow partner is making for."""
    lead_detour: float = 6.0
    """What it costs it to set out on a walk on which a slow partner stands."""
    lead_look_ahead: int = 3
    """It thinks again when a slow partner comes to stand within so many steps ahead."""
    head_start: float = 3.0
    """The ticks in favour of the work that an unsteady partner has begun."""
    handicap: float = 3.0
    """The ticks against any other work for it."""
    sure_guess: float = 0.4
    """The probability from which a guess means that work has begun."""

    # Walking.
    unsteady_sight: int = 4
    """Within so many cells, paths allow for a partner who is not steady."""
    path_ticks: int = 14
    """A walk to one station is planned at most so far ahead."""
    foresight: int = 42
    """The ticks ahead in which meetings are looked for, shared among all the pairs of chefs in a room."""
    least_foresight: int = 4
    """However many they are, they look so far ahead."""
    most_orders: int = 2
    """So many orders of turns are tried, or more while some chef has no path."""
    crowd_loss: int = 1
    """No other order is tried if the paths lose at most so many ticks for each chef beyond two."""
    slow_sight: int = 8
    """Within so many cells, a quick chef's paths allow for a slow partner."""
    slow_linger: int = 4
    """The ticks for which a slow partner is expected to stay on at a station."""
    slow_share: float = 1.2
    """What a tick of a slow partner's path costs, beside one of the chef's own."""
    longest_wait: int = 10
    """Waits and work are cut to so many ticks, since nobody's path is known for longer."""
    patience: int = 4
    """The ticks without getting nearer after which a random step may break a stand-off."""
    sidestep: float = 0.3
    """The probability in each tick of beginning such steps."""
    blocked_ticks: int = 6
    """The ticks without getting nearer after which a chef in the way is named."""
    hopeless_ticks: int = 40
    """The ticks without getting nearer after which there is taken to be no way."""
    deadlock_search: int = 1500
    """The search for a way out of a deadlock gives up after so many placings, over the chefs in the way."""

    # Goal inference: the likelihood of a chef's moves.
    rationality: float = 0.7
    """The log-odds that one wasted tick costs."""
    move_decay: float = 0.7
    """The weight of a move beside the one after it. Chefs change their minds."""
    trail_moves: int = 3
    """How many moves count."""
    nearness: float = 0.25
    """The log-odds that each tick of distance costs."""
    arrived: float = 0.5
    """The log-odds that having come to face a station adds."""
    most_stations: int = 24
    """Only so many stations, the nearest, are weighed."""

    # Goal inference: priors, beside 1 for an ordinary useful use.
    prior_unlikely: float = 0.02
    """A use that serves no purpose."""
    prior_uncalled_for: float = 0.15
    """Fetching what nothing needs yet."""
    prior_busy: float = 0.2
    """Loading a cooker that must first be emptied."""
    prior_early_plate: float = 0.5
    """Bringing a plate to a cooker that has not started."""
    prior_extinguisher: float = 2.0
    """Fetching the extinguisher during a fire."""
    prior_each_part: float = 3.0
    """Added for each item that is already in a cooker or on a plate."""
    prior_half_done: float = 20.0
    """Going on with work at a board."""


WEIGHTS = Weights()
