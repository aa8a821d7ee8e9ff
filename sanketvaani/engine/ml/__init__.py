"""Machine-learning code shared by the glosser, the joins and sign recognition."""
