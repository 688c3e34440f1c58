"""The fields of a recording's metadata, each declared once.

To add a field of text, give `Recording` the attribute and list it in `FIELDS`. Labels files,
patterns, projects, edits, `inspect`, scripts and the table on Recordings follow from that.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class MetadataField:
    """One attribute of `Recording`. Projects store it by `name`, which must therefore stay.

    `headings` matches its column in a labels file, in lower case and with only letters and digits.
    A `basic` field is shown even where it is not known. An `editable` one can be typed in a cell.
    """

    name: str
    title: str
    headings: str
    kind: Literal["text", "number", "orders", "time"] = "text"
    basic: bool = False
    editable: bool = True
    help: str | None = None

    @property
    def column(self) -> str:
        """Its standard heading in labels files, and its key in what `inspect` prints."""
        return "time" if self.name == "recorded_at" else self.name


FIELDS = (
    MetadataField("label", "Label", "labels?|class|state|condition|fault", basic=True),
    MetadataField(
        "fs", "Rate (Hz)", "(fs|sr|sampl(e|ing)(rate|frequency)|rate)(hz)?", "number", basic=True
    ),
    MetadataField(
        "rpm",
        "Speed (rpm)",
        "(speed)?rpm",
        "number",
        basic=True,
        help="0 if the machine stood still",
    ),
    MetadataField("orders", "Bearing", "(fault)?orders", "orders", editable=False),
    MetadataField("machine", "Machine", "(machine|asset|equipment)(name|id)?"),
    MetadataField("point", "Point", "(measuring|measurement)?point", help="Where on the machine"),
    MetadataField("run", "Run", "run(id|no|number)?", editable=False),
    MetadataField(
        "recorded_at",
        "Time",
        "time(stamp)?|datetime|(recorded|measured)(at|on)?",
        "time",
        editable=False,
    ),
)

TEXT_FIELDS = tuple(each.name for each in FIELDS if each.kind == "text")
# Words beside the label by which recordings can be coloured, filtered and held out.
GROUPING_FIELDS = tuple(
    each.name for each in FIELDS if each.kind == "text" and each.editable and not each.basic
)
