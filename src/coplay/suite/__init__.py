"""The scored suite: scenarios in which a hidden fact matters, their floors and ceilings, and the report."""
