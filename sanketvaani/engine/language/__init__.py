"""English text to ISL glosses. The stages are segmentation, tokenization, syntax, rules and checks."""
