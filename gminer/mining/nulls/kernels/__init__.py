"""The compiled Markov chain of the null models."""
