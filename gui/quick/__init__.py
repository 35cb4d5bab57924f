"""An assessment that needs no account and stores nothing."""
