"""Whether the broker answers."""

from milaan_store import settings


def broker_fault() -> str | None:
    """Why Redis does not answer. The embedded broker is a folder, and always does."""
    url = settings.broker_url()
    if url is None:
        return None
    import redis

    from milaan_store.jobs.redis_address import connection_pool

    try:
        with redis.Redis.from_pool(connection_pool(url)) as client:
            client.ping()
    except (redis.RedisError, OSError) as error:
        return str(error)
    return None
