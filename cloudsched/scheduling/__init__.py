"""Scheduling: the plan, its explanations, and what an operator or a scheduler does about it."""
