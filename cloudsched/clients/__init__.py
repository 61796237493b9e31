"""One small client per outside system. They read, never write, and know nothing of Django.

Their libraries are slow to import, so nothing that `django.setup()` loads may import them.
"""
