"""How a result is shown: sentences, marked text, charts and PDFs. The window and the command line share them."""
