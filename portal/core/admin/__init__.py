"""What the apps build their admin pages from. Importing this registers the core's own pages."""

from portal.core.admin import changes, sites, tokens
from portal.core.admin.base import (
    PortalAdmin,
    PortalStackedInline,
    PortalTabularInline,
    ReadOnlyAdmin,
)
from portal.core.admin.buttons import DialogForm, button, link
from portal.core.admin.pages import AdminFormPage, AdminPage, StyledForm
from portal.core.admin.previews import Entries, PreviewPage
from portal.core.admin.tasks import run_url
