from io import BytesIO

from accounting.inventory import keeping


def read(*texts):
    data = (text if isinstance(text, bytes) else text.encode() for text in texts)
    return keeping.read_farm((f"file{n}", BytesIO(each)) for n, each in enumerate(data, start=1))


def keep(source, *texts):
    return keeping.keep(source, read(*texts))
