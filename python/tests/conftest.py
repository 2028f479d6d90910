import os

from hypothesis import HealthCheck, settings

# The same examples run each time, unless the full set of types is asked for.
is_full = bool(os.environ.get("CLKIT_TEST_ALL_TYPES"))
settings.register_profile(
    "clkit",
    max_examples=300 if is_full else 25,
    derandomize=not is_full,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("clkit")
