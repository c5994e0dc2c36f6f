"""Equations and inequalities, which are judged by their solutions."""
