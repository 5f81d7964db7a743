"""Declare the state of learners and mechanisms, and load, call and send their classes."""
