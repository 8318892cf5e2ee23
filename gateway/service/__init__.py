"""What happens by the clock: deadlines, outages and housekeeping, run once by `tick` or without end by `serve`."""
