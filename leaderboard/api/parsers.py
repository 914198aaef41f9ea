"""Reading a JSON body within bounds."""

import json
from typing import IO, Any

from rest_framework.parsers import BaseParser

from leaderboard.errors import Invalid, TooLarge

MAX_JSON_BYTES = 256 * 1024


class JsonParser(BaseParser):
    """DRF's own parser reads a body of any size, and lets a RecursionError through."""

    media_type = "application/json"

    def parse(self, stream: IO[bytes], *args: Any, **kwargs: Any) -> dict[str, object]:
        body = stream.read(MAX_JSON_BYTES + 1)
        if len(body) > MAX_JSON_BYTES:
            raise TooLarge(f"A JSON body is at most {MAX_JSON_BYTES // 1024} KB.")
        try:
            # Given bytes, json.loads also copes with the byte order marks and UTF-16 of Windows shells.
            data = json.loads(body)
        except RecursionError as error:
            raise Invalid("The JSON body is nested too deeply.", code="bad-json") from error
        except ValueError as error:
            raise Invalid(f"The body is not valid JSON: {error}", code="bad-json") from error
        if not isinstance(data, dict):
            raise Invalid("The JSON body must be an object.", code="bad-json")
        return data
