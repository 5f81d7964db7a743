"""Write the paragraph that tells a paper's reader how a batch was run and measured."""
