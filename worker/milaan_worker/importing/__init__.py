"""Sources from elsewhere: MediaWiki dumps and web addresses."""
