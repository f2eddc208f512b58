"""Single sign-on: allauth's OpenID Connect, with the one provider that the variables name."""
