"""Typed settings. Jobs import the light modules here; only `config` validates."""
