"""The web app. Its /api/v1 routes are public; these modules and the /ui routes are private."""
