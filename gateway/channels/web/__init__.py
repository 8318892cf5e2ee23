"""The site under `serve`, and the parts of it that `setup` uses too."""
