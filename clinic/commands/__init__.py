"""The command line. Each command imports what is slow only when it runs, so that ``--help`` is instant."""
