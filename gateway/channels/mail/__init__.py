"""Mail: its transports, proof of who sent one, the way in, and the way out."""
