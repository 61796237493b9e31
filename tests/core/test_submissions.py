from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from crr.models import Resource
from portal.core.models import Schedule, Site, Token
from tests.core.browsing import Form
from tests.crr.files import CLEAN

pytestmark = pytest.mark.postgresql

DIALOG = {"HX-Request": "true"}


def double_click(form, changes=()):
    """The browser drops the first answer, with the cookie that holds its message."""
    first = form.submit(changes)
    form.client.cookies.pop("messages", None)
    return first, form.submit(changes, follow=True)


def test_a_second_save_gets_the_first_ones_message(admin_client, site):
    resource = site.resources.create(name="farm")
    form = Form(admin_client, f"/admin/crr/resource/{resource.pk}/change/")
    _, page = double_click(form, {"os": "EL9"})
    assert "was changed successfully" in page.text
    assert "nothing was saved" not in page.text


def test_a_second_import_gets_the_first_ones_message(admin_client):
    form = Form(admin_client, "/admin/crr/resource/import/")
    preview = form.after(form.submit({"file": SimpleUploadedFile("crr.json", CLEAN)}))
    assert "Imported. EXAMPLE-SITE (a new site)" in double_click(preview)[1].text


@pytest.mark.django_db(transaction=True)
def test_two_clicks_at_once_make_one_clone(admin_client):
    resource = Site.objects.create(name="A").resources.create(name="farm")
    form = Form(admin_client, f"/admin/crr/resource/{resource.pk}/clone/")

    def click(_):
        browser = Client()
        browser.cookies = admin_client.cookies
        try:
            return browser.post(form.url, form.values, headers=DIALOG)["HX-Redirect"]
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(click, range(2)))) == 1
    assert Resource.objects.count() == 2


def test_a_form_that_is_opened_again_acts_again(admin_client, site):
    url = f"/admin/crr/resource/{site.resources.create(name='farm').pk}/clone/"
    for _ in range(2):
        Form(admin_client, url).submit()
    assert Resource.objects.count() == 3


def test_reloading_a_new_tokens_page_makes_no_second_token(admin_client):
    first, second = double_click(Form(admin_client, "/admin/core/token/add/"), {"label": "cron"})
    assert "sp_" in first.text
    assert "has been made already" in second.text
    assert Token.objects.count() == 1


def test_a_button_names_its_row_in_a_dialog_and_on_a_page_of_its_own(admin_client):
    url = f"/admin/core/schedule/{Schedule.objects.get(task='crr.publish').pk}/start/"
    dialog, page = admin_client.get(url, headers=DIALOG).text, admin_client.get(url).text
    assert "Run now: crr.publish" in dialog
    assert "<html" not in dialog
    assert ">crr.publish</a>" in page
    assert '<a class="portal-link" href="/admin/core/schedule/">Cancel</a>' in page


def test_a_dialog_that_is_refused_says_why(client, make_user):
    client.force_login(make_user("CRR editor"))
    url = f"/admin/core/schedule/{Schedule.objects.get(task='accounting.publish').pk}/start/"
    assert Form(client, url).submit(headers=DIALOG)["HX-Refresh"] == "true"
    assert "Only those who may change something in accounting" in client.get("/admin/").text


@pytest.mark.parametrize(
    ("url", "status"), [("/admin/core/user/", 403), ("/admin/crr/revision/9/restore/", 404)]
)
def test_a_refused_page_has_a_way_back(client, make_user, url, status):
    client.force_login(make_user("CRR editor"))
    page = client.get(url, headers={"Referer": "http://testserver/admin/crr/resource/"})
    assert page.status_code == status
    assert 'href="http://testserver/admin/crr/resource/">Go back' in page.text
