"""A client of ARGO Messaging. It loads `requests`, so import it only in order to send."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from argo_ams_library import AmsConnectionException, AmsException, AmsMessage, ArgoMessagingService
from requests import Response

from accounting.domain.signing import Signer
from accounting.models import Broker
from portal.core.errors import Refusal

TIMEOUT_SECONDS = 20
RETRIES = 2
RETRY_PAUSE_SECONDS = 3


class MessageRefused(Refusal):
    """The broker works, and will not take this one message."""


class Connection(ArgoMessagingService):
    def __init__(self, broker: Broker, folder: Path) -> None:
        # TLS reads certificates and keys from files only.
        def written(name: str, pem: str) -> str:
            (folder / name).write_text(pem)
            return str(folder / name)

        self.broker = broker
        self.signer = Signer(broker.certificate, broker.private_key.reveal())
        self.options = {
            "timeout": TIMEOUT_SECONDS,
            "retry": RETRIES,
            "retrysleep": RETRY_PAUSE_SECONDS,
            "verify": written("ca.pem", broker.ca_certificates) if broker.ca_certificates else True,
            # A redirect would take the token to another host.
            "allow_redirects": False,
        }
        login = {"token": broker.token.reveal()}
        if not broker.token:
            login["cert"] = written("cert.pem", broker.certificate)
            login["key"] = written("key.pem", broker.private_key.reveal())
        with self._failures():
            super().__init__(
                broker.host, project=broker.project, authn_port=broker.login_port, **login
            )
        self.endpoint = f"{broker.host}:{broker.port}"

    def send(self, name: str, message: bytes) -> str:
        """Sign and publish a message, and return the id that the broker gave it."""
        signed = AmsMessage(data=self.signer.sign(message), attributes={"empaid": name})
        with self._failures():
            reply = self.publish(
                self.broker.topic, signed, hooks={"response": _check_refusal}, **self.options
            )
            return str(reply["messageIds"][0])

    def do_get(self, url: str, route_name: str, **options: Any) -> Any:
        # The library logs in with a certificate through here, and passes on no time-out or CA.
        return super().do_get(url, route_name, **self.options, **options)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except AmsConnectionException as error:
            cause = _first_cause(error)
            raise Refusal(f"{self.broker.host} cannot be reached: {cause}") from error
        except AmsException as error:
            raise Refusal(f"{self.broker.host}: {error.msg!s:.300}") from error
        except (LookupError, TypeError) as error:
            # The library trips over any reply that is not shaped as it expects.
            raise Refusal(f"{self.broker.host}: the reply is not from ARGO Messaging.") from error


@contextmanager
def connect(broker: Broker) -> Iterator[Connection]:
    with TemporaryDirectory() as private_folder:
        yield Connection(broker, Path(private_folder))


def _first_cause(error: BaseException) -> BaseException:
    """Such as "Connection refused", which three libraries have wrapped by now."""
    return _first_cause(error.__context__) if error.__context__ else error


def _check_refusal(response: Response, **options: Any) -> None:
    if response.status_code in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
        raise MessageRefused(f"HTTP {response.status_code}: {response.text[:200]!a}")
