"""Users' tables in; models and results out."""
