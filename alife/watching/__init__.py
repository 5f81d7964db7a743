"""What the window, the page and films share: a world's state, history and drawing."""
