"""The three classifiers of Jha et al. (2017), and the lexicon that their features need."""
