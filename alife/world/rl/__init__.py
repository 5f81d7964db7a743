"""Offer the world for reinforcement learning, through PettingZoo. Start at `parallel.py`."""
