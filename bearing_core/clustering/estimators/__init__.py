"""The scikit-learn estimators, each with the declaration of its sliders."""
