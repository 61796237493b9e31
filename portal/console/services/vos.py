from crr.models import Resource, Share
from portal.core.models import VO


def register_declared_vos() -> None:
    """Give each VO that a CRR names a row, so that a pledge can be made to it."""
    known = {name.lower() for name in VO.objects.values_list("name", flat=True)}
    resources = Resource.objects.published()
    declared = {
        name.lower(): name
        for rows in (Share.objects.filter(resource__in=resources), resources)
        for names in rows.values_list("assigned_vos", flat=True)
        for name in names
    }
    longest = VO._meta.get_field("name").max_length or 0
    new = [
        VO(name=name) for key, name in declared.items() if key not in known and len(name) <= longest
    ]
    VO.objects.bulk_create(new, ignore_conflicts=True)
