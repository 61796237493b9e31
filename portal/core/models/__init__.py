from portal.core.models.base import (
    Owner,
    PortalModel,
    ScopedRecord,
    lock_row,
    visible_to,
    visible_to_actor,
)
from portal.core.models.changes import Change, track_changes
from portal.core.models.renaming import Renamable
from portal.core.models.sites import VO, Site
from portal.core.models.tasks import Heartbeat, Schedule, TaskRun
from portal.core.models.tokens import Token
from portal.core.models.users import VIEW_PERSONAL_DATA, Role, User
