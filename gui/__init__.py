"""Qt windows, pages and widgets. They show results and compute none."""
