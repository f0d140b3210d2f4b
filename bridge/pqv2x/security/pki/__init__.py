"""Certificates: who issues them, which one a station sends, and which ones a receiver trusts."""
