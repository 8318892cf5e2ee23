"""The digest: what a week held, and how it is told."""
