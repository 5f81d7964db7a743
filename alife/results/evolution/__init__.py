"""What is worked out from who descends from whom."""
