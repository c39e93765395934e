"""Whether the broker answers."""

from milaan_store import settings

SECONDS = 2


def broker_fault() -> str | None:
    """Why Redis does not answer. The embedded broker is a folder, and always does."""
    url = settings.broker_url()
    if url is None:
        return None
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    options = {"socket_connect_timeout": SECONDS, "socket_timeout": SECONDS}
    try:
        with redis.Redis.from_url(
            url.replace("redis+socket://", "unix://"), retry=Retry(NoBackoff(), 0), **options
        ) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        return str(error)
    return None
