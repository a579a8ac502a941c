from web_parts import quick_servers  # noqa: F401 (a fixture)
