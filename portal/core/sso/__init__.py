"""Single sign-on through OpenID Connect. Loaded only where PORTAL_OIDC_ISSUER is set."""
