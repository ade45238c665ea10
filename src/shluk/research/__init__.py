"""Training models, comparing methods, and scoring a result against gold labels."""
