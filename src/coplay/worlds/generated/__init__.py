"""Kitchens made from a seed.

A name such as `generated:7` must give the same kitchen in every release. So what this package draws, and in
which order, never changes, and it uses nothing that might: it has its own menus, takes its chance from a
hash, and judges a map by its own rules. A new way of drawing needs a new option.
"""
