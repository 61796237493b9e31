"""Checking another portal's answer about a site's work and pledges."""

from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, StringConstraints, ValidationError

from portal.core.errors import Refusal
from portal.federations.domain.pledges import FIRST_YEAR, LAST_YEAR

MAX_ROWS = 30_000
MAX_PLEDGES = 2_000
MAX_VOS = 500
MAX_REASONS = 20


def _first_day(month: str) -> date:
    return date.fromisoformat(f"{month}-01")


Text = Annotated[str, StringConstraints(max_length=255, pattern=r"^[^\x00]*$")]
Vo = Annotated[Text, AfterValidator(str.lower), StringConstraints(max_length=255)]
Hours = Annotated[float, Field(ge=0, le=1e15)]


class WorkRow(BaseModel):
    month: Annotated[str, StringConstraints(pattern=r"^\d{4}-\d\d$"), AfterValidator(_first_day)]
    vo: Vo
    delivered_hours: Hours
    reported_hours: Hours
    unsent_hours: dict[Text, Hours]
    jobs_without_benchmark: int = Field(ge=0, le=10**12)


class PledgeRow(BaseModel):
    vo: Vo
    year: int = Field(ge=FIRST_YEAR, le=LAST_YEAR)
    first_month: int = Field(ge=1, le=12)
    power: int = Field(ge=0, le=10**12)
    benchmark_type: Text


class UsageReply(BaseModel):
    site: Text
    work: list[WorkRow] = Field(max_length=MAX_ROWS, fail_fast=True)
    pledges: list[PledgeRow] = Field(max_length=MAX_PLEDGES, fail_fast=True)


def read_usage(data: bytes, site: str) -> UsageReply:
    try:
        reply = UsageReply.model_validate_json(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the whole"
        raise Refusal(f"This is not a Site Portal's usage: {place}: {fault['msg']}.") from None
    if reply.site.lower() != site.lower():
        raise Refusal(f"The usage is that of {reply.site}, not of {site}.")
    if len({(row.month, row.vo) for row in reply.work}) < len(reply.work):
        raise Refusal("The usage has a month and VO twice.")
    if len({row.vo for row in reply.work}) > MAX_VOS:
        raise Refusal(f"The usage has more than {MAX_VOS} VOs.")
    if len({reason for row in reply.work for reason in row.unsent_hours}) > MAX_REASONS:
        raise Refusal(f"The usage has more than {MAX_REASONS} reasons for not sending work.")
    return reply
