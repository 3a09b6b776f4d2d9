"""Answers as students might type them, in one module for each lesson.

RIGHT maps an exercise id to answer cells that must pass. WRONG maps it to pairs of an answer cell
and a phrase that the reply must contain. Cells run after the lesson's code above the exercise.
"""
