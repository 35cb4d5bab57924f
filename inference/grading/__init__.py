"""From the features of takes to a grade that explains itself."""
