"""Model providers behind one neutral interface. Vendor types never leave this package."""
