"""Support measures: ν*, MNI, notions of overlap and the hard measures."""
