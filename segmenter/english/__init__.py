"""How English is read: cleaning, sentences, words, verbs, negation and person. Each word list stands here once."""
