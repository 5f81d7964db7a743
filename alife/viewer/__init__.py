"""The window, films, and what the page shares. Only `window`, `events` and painters use pygame."""
