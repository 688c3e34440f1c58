"""The remedies that consist in giving a setting, each worded once, for pages and Python.

Errors, notes and recommended actions quote them. They are cached and stored as plain text, so a
command adds its option only as it prints one: see `cli/remedies.py`.
"""

SAMPLING_RATE = "Give the sampling rate on the Recordings page, or in a labels file."
SHAFT_SPEED = "Give the shaft speed on the Recordings page, or in a labels file."
BEARING = "Give the bearing on the Recordings page, or in a labels file."
SENSITIVITY = "Give the sensor's sensitivity on the Recordings page."
FAULT_ORDERS = "to add the lines at the fault orders"
NO_TIME_COLUMN = "say that there is no time column"
NO_LABEL_COLUMN = "say that there is no label column"
DECIMAL_MARK = "Say which the decimal mark is."
ENCODING = "choose its text encoding"
TACHOMETER = "name it as the tachometer"
SIGNAL = "name it as the signal"
SIGNALS_OR_FEATURES = "Name the signals to read, or say that its columns are features."
ONE_CHANNEL = "Load only one of its channels."
TAG = "Make that column a tag"
GROUP_FOR_ROWS = "No column groups the rows, so they are taken as independent."
GROUP_FOR_TABLES = "The rows of each table are one group."
PLUGIN = "Start Bearing Lens with that plugin."
