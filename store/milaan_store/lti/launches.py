"""What a platform's signed message says, as far as Milaan keeps it."""

import re
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from milaan_store.classes.students import MAX_NAME_LENGTH

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
_DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
_ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
# A role in the course: "…/membership#Learner", "…/membership/Instructor#Grader" or "Learner".
_IN_COURSE = re.compile(r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/])?(\w+)#?(\w*)")
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
# The custom parameter in which a deep link names its activity.
ACTIVITY = "milaan_activity"
# The one in which it asks when the platform locks the activity.
LOCKS_AT = "milaan_locks_at"


class Role(StrEnum):
    TEACHER = "teacher"
    ASSISTANT = "assistant"
    STUDENT = "student"
    OTHER = "other"


def role_among(roles: Iterable[str]) -> Role:
    """Only roles in the course count: a teacher of the college may be a student there."""
    held = [found.groups() for role in roles if (found := _IN_COURSE.fullmatch(role))]
    main = {role for role, _ in held}
    # Canvas calls an assistant an instructor too.
    subroles = (subrole for role, subrole in held if role == "Instructor")
    if any(subrole.startswith(("TeachingAssistant", "Grader")) for subrole in subroles):
        return Role.ASSISTANT
    if "Instructor" in main:
        return Role.TEACHER
    return Role.STUDENT if "Learner" in main else Role.OTHER


def _label(value: object) -> str:
    """Platforms send null, or the name of a variable, for what they do not share."""
    text = " ".join(str(value).split()) if isinstance(value, str | int) else ""
    return "" if text.startswith("$") else text[:MAX_NAME_LENGTH]


Label = Annotated[str, BeforeValidator(_label)]
Id = Annotated[str, Field(min_length=1, max_length=255)]


def _claim(*path: str, **options: Any) -> Any:
    return Field(validation_alias=AliasPath(*path), **options)


class Person(BaseModel):
    """An e-mail address is never read."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    subject: Id
    name: Label = ""
    given_name: Label = ""
    family_name: Label = ""
    number: Label = ""
    roles: list[str] = []

    @property
    def role(self) -> Role:
        return role_among(self.roles)

    @property
    def is_test_user(self) -> bool:
        """Canvas's Test Student, as whom a teacher previews her course."""
        return _TEST_USER in self.roles

    @property
    def full_name(self) -> str:
        return self.name or _label(f"{self.given_name} {self.family_name}")

    @property
    def shown_name(self) -> str:
        return self.full_name or f"#{self.subject[:40]}"


class Member(Person):
    """Of a roster."""

    subject: Id = _claim("user_id")
    number: Label = _claim("lis_person_sourcedid", default="")
    status: str | None = None


class Launch(Person):
    subject: Id = _claim("sub")
    number: Label = _claim(f"{LTI}lis", "person_sourcedid", default="")
    roles: list[str] = _claim(f"{LTI}roles")
    deployment: Id = _claim(f"{LTI}deployment_id")
    context: Id = _claim(f"{LTI}context", "id")
    course: Label = _claim(f"{LTI}context", "title", default="")
    resource_link: Id | None = _claim(f"{LTI}resource_link", "id", default=None)
    title: Label = _claim(f"{LTI}resource_link", "title", default="")
    activity_key: Label = _claim(f"{LTI}custom", ACTIVITY, default="")
    locks_at: Label = _claim(f"{LTI}custom", LOCKS_AT, default="")
    locale: Label = _claim(f"{LTI}launch_presentation", "locale", default="")
    roster_url: str | None = _claim(_ROSTER, "context_memberships_url", default=None)
    deep_linking: dict[str, Any] | None = _claim(_DEEP_LINKING, default=None)

    def locks_between(self, start: datetime, end: datetime) -> bool:
        """A student whom the platform lets in after that time has been given longer."""
        try:
            return (
                self.role == Role.STUDENT and start < datetime.fromisoformat(self.locks_at) <= end
            )
        # No time, or one without a zone.
        except (ValueError, TypeError):
            return False
