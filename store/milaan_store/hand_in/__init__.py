"""Students hand in their own work, through a link and with no account."""
