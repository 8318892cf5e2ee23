"""Raw mail to classified lines: who wrote it, whether a machine did, and which lines they typed."""
