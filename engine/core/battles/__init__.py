"""The life of a battle (C10 to C18): its pairing and clock, what is claimed of it, and its settlement."""
