"""What part the user's own features have in a selection."""

import numpy as np

from bearing_core.analysis.space import Space


def parts_played(space: Space) -> dict[str, str]:
    """A few words for each registered feature of the table, by its name."""
    selection, parts = space.selection, {}
    for plugin in dict.fromkeys(filter(None, (each.plugin for each in space.table.features))):
        own = np.array([each.plugin == plugin for each in selection.sources])
        if not own.any():
            parts[plugin.name] = "is not among the chosen"
        elif selection.loadings is None:
            parts[plugin.name] = "is chosen"
        else:
            centred = space.X - space.X.mean(axis=0)
            added = space.scaled[:, own] @ selection.loadings[own]
            share = np.sum(added * centred) / (np.sum(centred**2) or 1)
            amount = f"{share:.0%}" if share >= 0.01 else "under 1%"
            parts[plugin.name] = f"gives {amount} of the components' variance"
    return parts
