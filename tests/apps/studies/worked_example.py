"""The example in docs/studies.md. The ratings are synthetic."""

# For each rater and sentence: the default's rank and three scores, then the hard cut's.
RATINGS = [
    [((1, 4, 4, 4), (2, 3, 2, 1)), ((1, 5, 4, 3), (2, 3, 1, 2))],
    [((1, 4, 4, 4), (2, 4, 2, 3)), ((2, 3, 3, 3), (1, 4, 3, 2))],
    [((1, 5, 4, 3), (2, 3, 2, 1))],
]

# Computed with fractions and a tabulated t of 4.3027: mean, low and high.
EXPECTED = {
    "The default": {
        "overall": (3.8333, 3.1162, 4.5504),
        "understandability": (4.3333, 2.4360, 5),
        "fluency": (3.8333, 3.1162, 4.5504),
        "naturalness": (3.3333, 2.6162, 4.0504),
        "rank": (1.1667, 1, 1.8838),
        "borda": (0.8333, 0.1162, 1),
    },
    "Hard cut": {
        "overall": (2.3333, 1, 3.7676),
        "understandability": (3.3333, 1.8991, 4.7676),
        "fluency": (2, 1, 3.2421),
        "naturalness": (1.6667, 1, 3.5640),
        "rank": (1.8333, 1.1162, 2),
        "borda": (0.1667, 0, 0.8838),
    },
}
FIRST_PLACES = {"The default": 4, "Hard cut": 1}
