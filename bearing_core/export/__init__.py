"""Taking a result away: the report, tables, figures and a script that repeats it."""
