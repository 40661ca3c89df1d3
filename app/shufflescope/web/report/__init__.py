"""Pages that need no server: a report of one subject, an index of many, and the lessons as a site."""
