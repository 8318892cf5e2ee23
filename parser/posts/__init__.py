"""The source of a forum post to the lines that its author typed, and the words that they quoted."""
