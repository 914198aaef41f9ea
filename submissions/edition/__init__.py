"""What organizers do to an edition that has uploads."""
