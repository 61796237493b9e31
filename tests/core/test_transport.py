from concurrent.futures import ThreadPoolExecutor
from queue import Empty

import pytest
from kombu import Connection


@pytest.fixture
def connect(tmp_path):
    return lambda: Connection(
        transport="portal.core.background.transport:Transport",
        transport_options={"data_folder_in": tmp_path, "data_folder_out": tmp_path},
    )


def drain(connection):
    queue = connection.SimpleQueue("work", no_ack=True)
    while True:
        try:
            yield queue.get_nowait().payload
        except Empty:
            return


def test_each_message_reaches_just_one_of_several_consumers(connect):
    with connect() as producer:
        queue = producer.SimpleQueue("work")
        for number in range(100):
            queue.put(number)
    with ThreadPoolExecutor(3) as pool:
        received = pool.map(lambda _: list(drain(connect())), range(3))
    assert sorted(number for numbers in received for number in numbers) == list(range(100))


def test_an_empty_message_file_is_dropped(connect, tmp_path):
    (tmp_path / "0_damaged.work.msg").touch()
    with connect() as connection:
        connection.SimpleQueue("work").put("sound")
        assert list(drain(connection)) == ["sound"]
    assert not list(tmp_path.iterdir())
