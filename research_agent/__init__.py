"""Searches the web, reads the pages, and writes a report whose citations are checked in code."""
