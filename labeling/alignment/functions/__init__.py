"""Labeling functions. Each proposes the span that states a question's condition, or abstains with None."""
