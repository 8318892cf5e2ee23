"""Running orders: one commit, in which a campaign's clock is brought up, orders run, and mail is written."""
