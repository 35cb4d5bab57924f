"""Self-practice: the programme, what to say next, what to try, and the plan's journey home and back."""
