"""A certificate for 127.0.0.1, from an authority that exists only during the tests."""

import ssl
from functools import cache

import trustme


@cache
def _issued():
    authority = trustme.CA()
    return authority, authority.issue_cert("127.0.0.1", "localhost")


def write_certificates(folder):
    """Return the paths of the authority's certificate, and of the server's key and certificate in one file."""
    authority, server = _issued()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    server.private_key_and_cert_chain_pem.write_to_path(folder / "tls.pem")
    return folder / "ca.pem", folder / "tls.pem"


def server_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    _issued()[1].configure_cert(context)
    return context


def client_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    _issued()[0].configure_trust(context)
    return context
