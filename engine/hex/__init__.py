"""The hex campaign (H1 to H26): turns on a solar system, with armies that are pools of points."""
