"""Every setting. Each is an environment variable, and `docs/settings.md` says what it means."""

import os
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from milaan_engine.errors import MilaanError

PREFIX = "MILAAN_"

Count = Annotated[PositiveInt, Field(description="a whole number above 0")]
Level = Annotated[
    Literal["DEBUG", "INFO", "WARNING", "ERROR"],
    BeforeValidator(str.upper),
    Field(description="one of DEBUG, INFO, WARNING, ERROR"),
]


def _networks(listed: str) -> list[IPv4Network | IPv6Network]:
    return [ip_network(network, strict=False) for network in listed.replace(",", " ").split()]


Networks = Annotated[
    list[IPv4Network | IPv6Network],
    NoDecode,
    BeforeValidator(_networks),
    Field(description="a list of networks, such as 10.1.0.0/16"),
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, frozen=True, validate_default=False
    )

    home: str | None = None
    database_url: str | None = Field(default=None, repr=False)
    broker_url: str | None = Field(default=None, repr=False)
    workers: Count = 1
    threads: Count = min(4, os.cpu_count() or 1)
    lease_seconds: Count = 20
    task_seconds: Count = 3600
    task_memory_mb: Count = 4096
    max_upload_mb: Count = 500
    member_storage_mb: Count = 2000
    log_level: Level = "INFO"
    trusted_proxy: str | None = None
    metrics_token: str | None = Field(default=None, repr=False)
    allowed_networks: Networks = Field(default_factory=list)
    smtp_url: str | None = Field(default=None, repr=False)
    mail_from: str | None = None
    public_url: str | None = Field(
        default=None, pattern=r"^https?://[^\s/?#]+[^\s?#]*$", description="an http(s):// address"
    )
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = Field(default=None, repr=False)
    oidc_domains: str | None = None
    oidc_admits_all: bool = Field(default=False, description="true or false")
    institution: str | None = None
    kind: Literal["college", "newsroom", "both"] | None = Field(
        default=None, description="one of college, newsroom, both"
    )
    model: str | None = None
    ocr_data: str | None = None
    stanza: str | None = None
    wordnet: str | None = None
    # Set by the supervisor, for the processes that it starts.
    worker_name: str | None = None


VARIABLES = {f"{PREFIX}{field.upper()}": field for field in Settings.model_fields}


def current() -> Settings:
    """As the environment stands now."""
    return _read(tuple(map(os.environ.get, VARIABLES)))


@lru_cache(maxsize=1)
def _read(_values: tuple[str | None, ...]) -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        wrong = {str(problem["loc"][0]): problem["input"] for problem in error.errors()}
        message = "; ".join(
            f"{variable} must be {Settings.model_fields[field].description}, not {wrong[field]!r}"
            for variable, field in VARIABLES.items()
            if field in wrong
        )
        raise MilaanError(message, "setting") from None


def threads() -> int:
    """How many cores one process may use."""
    return current().threads
