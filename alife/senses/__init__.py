"""What a learner can see beyond the usual features. Each sense is declared once."""
