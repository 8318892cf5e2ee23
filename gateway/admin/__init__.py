"""The host's tools: the doctor, the queue, backups, and the move to PostgreSQL."""
