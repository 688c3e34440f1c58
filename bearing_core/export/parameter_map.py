"""The parameter map as one HTML file that needs no network."""

from markupsafe import Markup

from bearing_core.analysis.settings import format_value
from bearing_core.analysis.sweeps.parameter_map import MEASURES, ParameterMap
from bearing_core.analysis.sweeps.trials import tried_rows
from bearing_core.export.templating import template_environment
from bearing_core.figures.parameter_map import parameter_map_figure


def parameter_map_html(chart: ParameterMap) -> str:
    analysis, swept = chart.analysis, {axis.name for axis in chart.axes}
    figure = parameter_map_figure(chart).update_layout(template="plotly_white")
    config = {"displaylogo": False, "showSendToCloud": False, "toImageButtonOptions": {"scale": 3}}
    given, method = analysis.settings.given, analysis.settings.method
    held = (each for each in method.parameters if each.name not in swept)
    page = template_environment().get_template("parameter_map.html")
    return page.render(
        title=f"{method.title} by {' and '.join(a.symbol for a in chart.axes)}",
        held=[
            f"{each.label.lower()} = {format_value(given[each.name])}"
            for each in held
            if given[each.name] is not None
        ],
        n_tried=len(tried_rows(analysis.space)),
        n_windows=len(analysis.labels),
        simulated=analysis.space.table.simulated,
        figure=Markup(figure.to_html(config=config, full_html=False, div_id="map")),
        measures=[MEASURES[name] for name in chart.measures],
        caveat=analysis.label_use if analysis.agreement else "",
    )
