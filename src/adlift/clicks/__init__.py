"""Scores for each user: the predicted effect of the ad, and the five click groups."""
