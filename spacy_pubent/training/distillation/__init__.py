"""Training the compact model on a teacher's labels."""
