"""Glossing with a language model, run locally or on a server."""
