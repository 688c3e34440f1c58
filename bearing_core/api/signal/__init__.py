"""What the Signal page and its compact view ask for. `assets/signal/types.d.ts` has the answers."""
