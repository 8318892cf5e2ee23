"""Our own mail: wording it, packing it as MIME, and sending it from the outbox."""
