"""Colours that stay apart under the common kinds of colour blindness."""

INK, MUTED, FAINT, GRID = "#1f2429", "#5c6670", "#aab2ba", "#e3e6e9"

# From Okabe and Ito's palette.
BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, VERMILION = "#56b4e9", "#d55e00"

ROWS, ROW_NAMES, VARIABLES, SUPPLEMENTARY = "#4f86b3", "#24557d", "#b0400a", "#00785a"
PALE = "#b9cfe2"

# Then indigo, wine and olive from Paul Tol's. Past nine groups, the marker tells them apart.
GROUPS = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, "#332288", "#882255", "#999933")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

POSITIVE, NEGATIVE = "#d6604d", "#4393c3"  # as in the diverging map
SEQUENTIAL, DIVERGING = "viridis", "RdBu_r"


def group_colour(group: int) -> str:
    return GROUPS[group % len(GROUPS)]


def group_marker(group: int) -> str:
    """Neighbours differ in shape too, for print in grey; no two of 63 groups look the same."""
    return MARKERS[group % len(MARKERS)]
