"""Who sent a mail: reply keys and DKIM."""
