"""The laws under which cells have roles, and a genome deals them out."""
