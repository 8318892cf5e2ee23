"""The life of a campaign (C6 to C9): its founding, phases, clock and ending."""
