"""Arrays are drawn as images here, for plots, films, notebooks and the page alike."""
