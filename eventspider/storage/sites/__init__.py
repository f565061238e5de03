"""What a store knows about each site beside its pages, and forgetting a site."""
