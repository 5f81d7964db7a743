"""This package reduces each run's logs to one number, and compares those numbers."""
