from crr.models import Resource
from portal.core.models import VO


def register_declared_vos() -> None:
    """Give each VO that a CRR names a row, so that a pledge can be made to it."""
    known = {name.lower() for name in VO.objects.values_list("name", flat=True)}
    lists = Resource.objects.published().values_list("assigned_vos", flat=True)
    declared = {name.lower(): name for names in lists for name in names}
    longest = VO._meta.get_field("name").max_length or 0
    new = [
        VO(name=name) for key, name in declared.items() if key not in known and len(name) <= longest
    ]
    VO.objects.bulk_create(new, ignore_conflicts=True)
