"""Each of `bearing_core.remedies` as a command says it, with its option."""

from bearing_core import remedies

IN_A_COMMAND = {
    remedies.SAMPLING_RATE: "Give the sampling rate with --fs HZ, or in a labels file.",
    remedies.SHAFT_SPEED: "Give the shaft speed with --rpm N, or in a labels file.",
    remedies.BEARING: "Give the bearing with --bearing or --orders, or in a labels file.",
    remedies.SENSITIVITY: "Give the sensor's sensitivity with --sensitivity MV_PER_G.",
    remedies.FAULT_ORDERS: f"(--rpm, --bearing) {remedies.FAULT_ORDERS}",
    remedies.NO_TIME_COLUMN: f"{remedies.NO_TIME_COLUMN} (--time none)",
    remedies.NO_LABEL_COLUMN: f"{remedies.NO_LABEL_COLUMN} (--label-column none)",
    remedies.DECIMAL_MARK: "Say which the decimal mark is (--decimal . or --decimal ,).",
    remedies.ENCODING: "give its encoding (--encoding NAME)",
    remedies.TACHOMETER: f"{remedies.TACHOMETER} (--tach NAME)",
    remedies.SIGNAL: f"{remedies.SIGNAL} (--signal NAME)",
    remedies.SIGNALS_OR_FEATURES: "Name the signals to read (--signal NAME), or say --columns "
    "features.",
    remedies.ONE_CHANNEL: "Load only one of its channels, or name it with --channel.",
    remedies.TAG: f"{remedies.TAG} (--tag NAME)",
    remedies.GROUP_FOR_ROWS: f"{remedies.GROUP_FOR_ROWS} To group them, give --group NAME.",
    remedies.GROUP_FOR_TABLES: f"{remedies.GROUP_FOR_TABLES} To change that, give --group NAME or "
    "--group none.",
    remedies.PLUGIN: "Give it with --plugin FILE.py.",
}


def with_options(message: str) -> str:
    """The message, with the command's option in each remedy that it quotes."""
    for remedy, with_option in IN_A_COMMAND.items():
        message = message.replace(remedy, with_option)
    return message
