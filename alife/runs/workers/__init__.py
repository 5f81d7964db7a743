"""Doing a run's steps, in this process, in others or on a cluster. None touches the run folder."""
