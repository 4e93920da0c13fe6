"""The notions of overlap (thesis, section 3.4), as resources that images use."""
