"""Published models that the package does not ship: finding them, and gathering them for a site with no network."""
