"""Passkeys, authenticator apps and recovery codes: allauth's mfa, on pages of our own."""
