"""The named rule sets."""

from msgspec.structs import replace

from protocol.messages import Rules

CLASSIC = Rules(
    players=4,
    target=500,
    max_hands=100,
    time_limit_s=None,
    mercy=None,
    nil=100,
    double_nil=400,
    failed_nil_tricks="count",
    bag_limit=None,
    bag_penalty=100,
    blind_nil=None,
    blind_nil_behind=100,
)
STANDARD = replace(CLASSIC, double_nil=None, failed_nil_tricks="bags", bag_limit=10)

PRESETS = {"classic": CLASSIC, "standard": STANDARD}
