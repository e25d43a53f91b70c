"""Reading users' files of reaches, and summarising them.

A file passes through the folders in this order:

    formats/      opens files of any kind, and gives one table; stated.py has the formats that need no guess
    columns/      holds that table, and guesses the role of each column
    reading/      makes recordings of it, and asks the user about whatever is ambiguous
    cleaning.py   applies the flips, exclusions, baseline and cycles that the user chose
    summaries/    gives means, windows and tests

Any of the first four may raise a question. `interpretation.py` takes its first answer and starts again,
until it has them all. `api.py` is the way in, and `recordings.py` describes the result.
`schedules/` reads tables that hold no reaches.
"""
