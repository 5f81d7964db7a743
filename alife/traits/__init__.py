"""What organisms inherit. Each trait is declared once, in a module of its own."""
