"""The command-line client. It speaks to a site over HTTP and imports no Django."""
