"""`coplay measure`."""

from coplay.cli import options
from coplay.errors import BadInput


def command(files: options.Recordings, json: options.Json = False) -> None:
    """Print the measures of recordings, and for a model the latency setting that fits its calls."""
    from coplay.cli.results import print_fitted_latencies, print_result
    from coplay.match.recording import open_recording
    from coplay.match.view import Frame
    from coplay.measures.result import measure_recording
    from coplay.measures.token_fit import TimedCall, timed_call

    problems = []
    calls: dict[str, list[TimedCall]] = {}

    def keep_calls(frame: Frame) -> None:
        for _, thought in frame.thoughts:
            if call := timed_call(thought):
                calls.setdefault(thought.planner, []).append(call)

    for path in [path for file in files for path in options.recordings_in(file)]:
        try:
            print_result(measure_recording(open_recording(path), keep_calls), json)
        except BadInput as problem:
            problems.append(str(problem))
    if not json:
        print_fitted_latencies(calls)
    if problems:
        raise BadInput("\ncoplay: ".join(problems))
