"""All that a web process or a command asks of the broker. Nothing here raises or waits long."""

import logging

logger = logging.getLogger(__name__)


def send(task_name: str, queue: str, *args: object) -> bool:
    from portal.celery import app

    try:
        app.send_task(task_name, args, queue=queue, ignore_result=True)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker is down, so %s will start late: %s", task_name, error)
        return False
    return True


def is_up() -> bool:
    return not fault()


def fault() -> str:
    """Say why the broker cannot be used. Empty if it can."""
    from portal.celery import app

    try:
        with app.connection_for_write() as connection:
            connection.default_channel.queue_declare(app.conf.task_default_queue)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""
