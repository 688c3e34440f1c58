"""`--plugin`. Plugins are loaded before the other options are read, since they add to those."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy

import click

from bearing_core.plugins import registry
from bearing_core.plugins.loading import load_plugin

_FLAG = "--plugin"
_SLIDERS = "bearing-lens sliders"
_HELP = "Run a Python file that registers your own algorithms or features. Repeat it."


class Offered(click.Choice[str]):
    """A choice among what is registered when the command runs."""

    def __init__(self, offered: Callable[[], Iterable[str]]) -> None:
        self._offered, self.case_sensitive = offered, True

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        return tuple(self._offered())


def load_plugins(ctx: click.Context, args: Sequence[str]) -> list[str]:
    """Load the files that `--plugin` names, and return the other arguments."""
    paths, others, left = [], [], iter(args)
    for each in left:
        if each == "--":
            others += [each, *left]
        elif each == _FLAG:
            paths.append(next(left, ""))
        elif each.startswith(f"{_FLAG}="):
            paths.append(each.partition("=")[2])
        else:
            others.append(each)
    if "" in paths:
        ctx.fail(f"{_FLAG} needs a Python file.")
    for path in paths:
        load_plugin(path)
    return others


def with_plugin_options(command: click.Command) -> click.Command:
    """A copy of a command with `--plugin` and, if it clusters, the plugins' sliders as options."""
    twin = copy(command)
    twin.params = list(command.params)
    if any(each.name == "n_clusters" for each in command.params):
        twin.params += _slider_options(command)
    twin.params.append(click.Option([_FLAG], metavar="FILE.py", help=_HELP, expose_value=False))
    return twin


def slider_texts() -> dict[str, str]:
    """What was typed for the plugins' sliders."""
    return click.get_current_context().meta.get(_SLIDERS, {})


def _slider_options(command: click.Command) -> list[click.Option]:
    """An option for each plugin's slider. Where its name is taken, it is `--slider-NAME`."""
    from bearing_core.clustering import BUILT_IN  # It is slow to import, and few commands need it.

    shared = {each.name for algorithm in BUILT_IN.values() for each in algorithm.parameters}
    taken = {"--help", _FLAG, *(flag for each in command.params for flag in each.opts)}
    owners: dict[str, list[str]] = {}
    for declared in (each.declared for each in registry.registered("algorithm")):
        for slider in declared.sliders:
            if slider.name not in {*shared, declared.clusters}:
                owners.setdefault(slider.name, []).append(declared.name)

    def option(number: int, name: str) -> click.Option:
        def keep(ctx: click.Context, _: click.Parameter, text: str | None) -> None:
            if text is not None:
                ctx.meta.setdefault(_SLIDERS, {})[name] = text

        flag = f"--{name.replace('_', '-')}"
        names = [f"--slider{flag[1:]}" if flag in taken else flag, f"slider_{number}"]
        about = f"The estimator's {name}. For {', '.join(owners[name])}."
        return click.Option(names, metavar="X", help=about, expose_value=False, callback=keep)

    return [option(number, name) for number, name in enumerate(owners)]
