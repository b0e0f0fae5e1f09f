"""Mining and building a way to a target, planned by D* Lite.

Two systems run it. `planning` runs the searches (`dstar`, with its nodes in `pool`) over `stances` and the `passages`
between them, and writes an itinerary. `pursuit` weighs that against an ordinary walk (`weighing`) and follows it
(`travelling`), with `working` at each move that needs `mining` or `building`. `candidates` picks each block to break,
and `unsticking` and `wading` deal with what no plan foresaw.
"""
