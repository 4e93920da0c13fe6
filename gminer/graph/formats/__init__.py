"""One reader for each file format. Each turns a Source into a Listing."""
