"""The one set-up of the reports' templates, in which users' text is always escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

# What fits between the margins of A4 and of Letter, so that nothing is drawn again for print.
WIDTH = 680


def template_environment() -> Environment:
    """A Jinja environment for the templates. It is new each time, as reports add filters."""
    environment = Environment(
        loader=PackageLoader("bearing_core.export"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["width"] = WIDTH
    return environment
