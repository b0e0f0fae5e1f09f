"""Mining and building a way to a target, planned by D* Lite.

Two systems run it. `planning` runs the searches (`dstar`, with its nodes in `node_pool`) over the places in `standing`
and the `moves` between them, and writes an itinerary. `pursuit` weighs that against an ordinary walk (`walk_or_dig`)
and follows it (`path_following`), with a `work_step` at each move that needs `mining` or `building`. `candidates` picks
each block to break, and `unsticking` and `wading` deal with what no plan foresaw.
"""
