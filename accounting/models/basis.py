from django.db import models

from accounting.domain.basis import Basis
from portal.core.models import PortalModel

BASIS_FIELDS = ["basis_site_name", "basis_change_count", "basis_policy"]


class HasBasis(PortalModel):
    basis_site_name = models.TextField(default="", editable=False)
    basis_change_count = models.PositiveBigIntegerField(default=0, editable=False)
    basis_policy = models.JSONField(default=dict, editable=False)

    class Meta:
        abstract = True

    @property
    def basis(self) -> Basis:
        return Basis(self.basis_site_name, self.basis_change_count, self.basis_policy)

    def set_basis(self, basis: Basis) -> None:
        self.basis_site_name, self.basis_change_count, self.basis_policy = basis
