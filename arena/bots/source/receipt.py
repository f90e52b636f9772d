"""A receipt: what a course site's download says about a hand-in, apart from its files."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

Site = Literal["Blackboard", "Brightspace", "Canvas", "GitHub", "Gradescope", "Moodle"]


class Sender(Struct, frozen=True):
    """A person who handed something in, as the site describes them. What it omits is empty."""

    name: str = ""
    """The name as the site spells it, such as `ruizana`. On Moodle and Canvas it may be a
    group's."""
    site_id: str = ""
    """The site's own number, which is not the school's. On Moodle it may be a group's."""
    school_id: str = ""
    email: str = ""
    login: str = ""


class Receipt(Struct, frozen=True):
    site: Site
    senders: tuple[Sender, ...]
    group: str = ""
    """The group's name, where the download tells it apart from a person's."""
    time: datetime | None = None
    """The time of the hand-in. It has no time zone if the site gives none."""
    is_late: bool = False
    """Whether the site itself calls it late."""
