"""The node campaign (N1 to N32): continuous time on a map of linked nodes."""
