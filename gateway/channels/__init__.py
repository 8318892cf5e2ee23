"""The ways in and out. Each reads, proves, renders and sends in its own way, and none imports another."""
