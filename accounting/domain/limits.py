"""The most that one job can have.

Each is far above any real job. Together they let millions of the largest jobs be added up in a
64-bit integer, and keep every figure within its column here and at APEL.
"""

MAX_ARRAY_INDEX = 10**9
MAX_PROCESSORS = 10**8
MAX_NODES = 10**7
MAX_GPUS = 10**6
MAX_WALL_SECONDS = 10**9  # over 30 years
MAX_USED_SECONDS = 10**12  # of CPU time, and of wall time times processors or GPUs
MAX_WEIGHTED_SECONDS = 10**14  # wall or CPU time, times the job's host factor or recorded level
