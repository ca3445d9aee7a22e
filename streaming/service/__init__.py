"""Requests in, replies out: the actions of a turn over a pool of caches."""
