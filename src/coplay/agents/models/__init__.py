"""Calls to language models: litellm, providers' quirks, the cache, caps and concurrency."""
