"""The graphs of the experiments: a catalogue, and the ways to get what it lists."""
