"""The scenario document: its models, help text, limits and error messages. Private."""
