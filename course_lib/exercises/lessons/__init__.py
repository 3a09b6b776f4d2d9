"""One module for each lesson, named after the first word of its exercise ids."""
