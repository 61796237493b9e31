"""The page on which a source is given its batch system's inventory."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from accounting.admin.uploads import FilesField
from accounting.inventory import keeping
from accounting.models import Inventory
from portal.core.admin import AdminFormPage, StyledForm
from portal.core.text import counted


def summary_of(inventory: Inventory) -> str:
    size = f"{counted(inventory.cores, 'core')} on {counted(inventory.node_count, 'node')}"
    return f"{size}, as of {inventory.taken_at:%Y-%m-%d %H:%M} UTC."


class InventoryForm(StyledForm):
    file = FilesField(
        label="Files",
        help_text="What scontrol -o show nodes and scontrol -o show partitions print, "
        "or condor_status -long.",
    )


class InventoryPage(AdminFormPage):
    route = "<int:pk>/inventory/"
    title = "Upload an inventory"
    introduction = (
        "The portal proposes the CRR from it. Nothing is published until you accept that."
    )
    submit_label = "Upload"
    permission_required = "accounting.upload_log"
    form_class = InventoryForm

    def submit(self, form: InventoryForm) -> HttpResponse:
        farm = keeping.read_farm((file.name, file.file) for file in form.cleaned_data["file"])
        inventory = keeping.keep(self.object, farm)
        messages.success(self.request, f"The inventory has {summary_of(inventory)}")
        return redirect(self.model_admin.url_of(self.object))
