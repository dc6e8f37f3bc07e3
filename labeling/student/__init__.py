"""What the student, a bundle's small entailment model, learns from."""
