from typing import Any

from cloudsched.scheduling.user_data import preview
from portal.core.admin.pages import AdminPage
from portal.core.errors import Refusal


class UserDataPage(AdminPage):
    name = "user_data"
    route = "<int:pk>/user-data/"
    title = "What a new VM gets"
    permission_required = "cloudsched.view_metadatafile"
    template_name = "cloudsched/user_data.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        try:
            return super().get_context_data(files=preview(self.object))
        except Refusal as refusal:
            return super().get_context_data(fault=refusal)
