"""What only reproduces a paper or times a peer."""
