"""What is known about a site, and how it bears on reading its pages."""
