"""Authenticates API requests by bearer token."""

from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from apps.api.models import Token
from apps.api.tokens import authenticate_token


class BearerTokenAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        if not (token := authenticate_token(key)):
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        return token.user, token
