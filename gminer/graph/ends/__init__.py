"""Which two columns of a table are the ends of its edges."""
