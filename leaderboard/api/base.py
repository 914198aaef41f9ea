"""What all of the API's views share."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import BaseParser
from rest_framework.permissions import AllowAny
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from leaderboard.api.parsers import JsonParser

Row = TypeVar("Row")


class SignedInRequest(Request):
    """The request of a view that is not public."""

    user: User


class AlwaysJson(DefaultContentNegotiation):
    """`Accept: application/zip` on a download is no reason to refuse it."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class Pagination(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200
    invalid_page_message = "The list has no such page."


class View(APIView):
    parser_classes: Sequence[type[BaseParser]] = [JsonParser]
    content_negotiation_class = AlwaysJson
    pagination_class = Pagination
    metadata_class = None

    def page(self, rows: QuerySet[Any, Row] | Sequence[Row]) -> list[Row]:
        self.paginator = Pagination()
        return self.paginator.paginate_queryset(rows, self.request) or []

    def paginated(self, shown: BaseSerializer[Any]) -> Response:
        """The response for the rows that `page` gave."""
        return self.paginator.get_paginated_response(shown.data)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response


class PublicView(View):
    permission_classes = [AllowAny]


def parsed(shape: type[BaseSerializer[object]], data: object) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
