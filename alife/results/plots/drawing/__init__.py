"""What figures share: panels, lines, legends and marks."""
