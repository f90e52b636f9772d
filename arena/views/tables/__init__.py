"""Tables, as text, Markdown, CSV or JSON."""
