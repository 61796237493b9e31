"""The host certificate, and the S/MIME signature by which APEL knows who sent a message."""

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import pkcs7

from portal.core.errors import Refusal


def read_certificate(pem: str) -> x509.Certificate:
    """The first certificate of the text."""
    if "PRIVATE KEY" in pem:
        raise Refusal("This text holds a private key, which would be stored in clear. Remove it.")
    try:
        return x509.load_pem_x509_certificates(pem.encode())[0]
    except ValueError as error:
        raise Refusal(
            "This is not a PEM certificate. Include its BEGIN CERTIFICATE and END lines."
        ) from error


class Signer:
    def __init__(self, certificate_pem: str, key_pem: str) -> None:
        self.certificate = read_certificate(certificate_pem)
        try:
            key = serialization.load_pem_private_key(key_pem.encode(), password=None)
        except TypeError as error:
            raise Refusal("The key has a passphrase. Remove it with `openssl pkey`.") from error
        except (ValueError, UnsupportedAlgorithm) as error:
            raise Refusal(
                "This is not a PEM private key. Include its BEGIN and END lines."
            ) from error
        if not isinstance(key, rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey):
            raise Refusal("Only an RSA or elliptic-curve key can sign a message.")
        if key.public_key() != self.certificate.public_key():
            raise Refusal("The key does not belong to the certificate.")
        self._key = key

    def sign(self, message: bytes) -> bytes:
        # APEL's receiver refuses a message without the text/plain header that `Text` adds.
        options = [pkcs7.PKCS7Options.DetachedSignature, pkcs7.PKCS7Options.Text]
        return (
            pkcs7.PKCS7SignatureBuilder()
            .set_data(message)
            .add_signer(self.certificate, self._key, hashes.SHA256())
            .sign(serialization.Encoding.SMIME, options)
        )
