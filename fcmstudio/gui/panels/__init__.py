"""Docks and pages, a package for each workspace."""
