import io


def test_only_someone_who_has_logged_in_may_send_a_large_form(client, admin_client):
    def status(sender):
        return sender.post(
            "/admin/core/vo/add/", {"file": io.BytesIO(bytes(2_000_000))}
        ).status_code

    assert (status(client), status(admin_client)) == (413, 200)
