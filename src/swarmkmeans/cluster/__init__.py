"""Clustering objectives and scikit-learn estimators."""
