"""What a figure shows: each drawn series, recomputed from its table and compared key by key."""
