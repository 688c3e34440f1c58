"""Finding and naming bearing faults by envelope analysis.

`search` leads. In each stretch of a recording, `harmonics` and `knocks` find impacts, `speeds` and
`hypotheses` score their possible causes, and `stretch_verdict` decides. `recording_verdict`
combines the stretches, `peers` compares recordings, and `pooled_verdict` sums up a cluster.
"""
