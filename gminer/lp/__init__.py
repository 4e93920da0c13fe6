"""The packing LP: its columns, the first-order pass, CBC and proofs. It knows nothing of graphs."""
