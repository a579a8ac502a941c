"""The report: one self-contained page of charts and tables, for a sweep or a study."""
