"""The table object, its renderers, and the tables that both the commands and the site show."""
