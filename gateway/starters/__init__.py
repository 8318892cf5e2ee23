"""Campaign files to start from."""
