"""What the OpenAPI schema says of every operation: how to sign in, and what an error looks like."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers

Handler = TypeVar("Handler", bound=Callable[..., object])
FILE = OpenApiResponse(OpenApiTypes.BINARY, "The file.")


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "leaderboard.api.authentication.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A token from your account page."}


class ErrorSerializer(serializers.Serializer[object]):
    detail = serializers.CharField(help_text="What went wrong, for people.")
    code = serializers.CharField(help_text="What went wrong, for scripts.")
    field = serializers.CharField(required=False, help_text="The field at fault, if one is.")


_WAITING = OpenApiResponse(ErrorSerializer, "A worker is making it. Ask again after `Retry-After` seconds.")


def operation(
    name: str,
    summary: str,
    returns: object,
    *,
    status: int = 200,
    waits: bool = False,
    body: type[serializers.Serializer[object]] | None = None,
    parameters: Sequence[OpenApiParameter | type[serializers.Serializer[object]]] = (),
) -> Callable[[Handler], Handler]:
    """Describe a handler. Its name is `group_verb`; generated clients take their method names from it."""
    success = (status, "application/octet-stream") if returns is FILE else status
    return extend_schema(
        operation_id=name,
        summary=summary,
        tags=[name.partition("_")[0]],
        request=body,
        parameters=parameters,
        responses={
            success: returns,
            **({202: _WAITING} if waits else {}),
            "4XX": OpenApiResponse(ErrorSerializer, "The request was turned down."),
            "5XX": OpenApiResponse(ErrorSerializer, "The site's fault. A 503 is worth retrying."),
        },
    )
