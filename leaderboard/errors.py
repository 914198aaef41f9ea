"""Why a request is turned down. Pages, the API, the admin and commands show these messages as they are."""

import errno

from django.conf import settings

from scoring.limits import MB


class Declined(Exception):
    status = 400
    code = "declined"

    def __init__(
        self, message: str, *, code: str = "", field: str = "", retry_after: int = 0, page: str = ""
    ) -> None:
        super().__init__(message)
        self.message = message
        # The message without the field's name, where it begins with that.
        self.beside_field = message
        self.code = code or self.code
        self.field = field
        self.retry_after = retry_after
        # The path of the page that says what to do.
        self.page = page


class Invalid(Declined):
    code = "invalid"


class NotAllowed(Declined):
    status = 403
    code = "not-allowed"


class Conflict(Declined):
    status = 409
    code = "conflict"


class TooLarge(Declined):
    status = 413
    code = "too-large"

    @classmethod
    def upload(cls, size: int) -> "TooLarge":
        return cls(
            f"The upload is {size / MB:.1f} MB and the limit is {settings.MAX_UPLOAD_BYTES // MB} MB. "
            "Zip the answer files alone, with compression.",
            field="file",
        )


class OverLimit(Declined):
    status = 429
    code = "over-limit"


class Unavailable(Declined):
    """Our fault, and probably a passing one."""

    status = 503
    code = "unavailable"

    @classmethod
    def storage(cls, error: Exception) -> "Unavailable":
        full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        cause = "The site's disk is full" if full else "The site cannot reach its file storage"
        return cls(
            f"{cause}. Nothing was saved and no attempt was used. Try again later, and tell the organizers.",
            code="storage-unavailable",
        )
