"""Log lines, with anything that would let a reader in blanked out."""

import logging
import re

SECRETS = re.compile(r"(cfb_|/password/reset/key/|/confirm-email/|/join/)[\w:-]+|(://[^\s:/@]*:)[^\s@]+(?=@)")


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub(lambda match: f"{match[1] or match[2]}…", super().format(record))
