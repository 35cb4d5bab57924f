"""Set the thresholds of the marks on some speakers, and measure them on the others."""
