"""The one seat of every agent: coroutines in game time, the queue of calls, and the worker process."""
