"""The world as a PettingZoo environment."""
