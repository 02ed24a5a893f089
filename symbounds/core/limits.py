"""The sizes past which input is refused with `TooLarge`. All lie well above what papers hold."""

FORMULA_CHARACTERS = 50_000
NESTING = 50  # brackets, functions and exponents inside one another
EXPONENT_DIGITS = 30  # of a literal such as 1e400
MACRO_TOKENS = 200_000  # what the macros of one formula may expand to
EXACT_BITS = 100_000  # a rational number held exactly; larger ones stay as powers
DIGITS = 100_000  # significant digits of one number
ARRAY_POINTS = 100_000_000  # of one call of `evaluate`, after broadcasting
FILE_BYTES = 20_000_000
TABLE_VALUES = 1_000_000  # functions times points, in a finite class
TABLE_BITS = 2_000_000_000  # those values over their common denominator
PRINTED_ROWS = 600  # of a table in a report: TeX holds only so many floats
TABLE_ROWS = 100_000  # points in the grid of a table
