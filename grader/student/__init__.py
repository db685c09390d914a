"""What students use before turning in."""
