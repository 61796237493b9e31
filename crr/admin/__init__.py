from crr.admin import parts, publications, resources
