"""Asking the DNS for a TXT record."""

from collections.abc import Callable

TxtLookup = Callable[[str], bytes | None]
"""From a DNS name to its TXT record, or None if it has none. Raises `DnsUnavailable` when there is no answer."""

_DNS_SECONDS = 5


class DnsUnavailable(Exception):
    """The signer's key could not be fetched just now. That is no sign of forgery: try again later."""


def dns_lookup(name: str) -> bytes | None:
    """The `TxtLookup` that asks this machine's resolver."""
    import dns.exception
    import dns.name
    import dns.resolver

    try:
        answer = dns.resolver.resolve(name + ".", "TXT", lifetime=_DNS_SECONDS)
    except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer, dns.name.NameTooLong):
        return None
    except (dns.exception.DNSException, OSError) as error:
        raise DnsUnavailable(f"no DNS answer for {name}") from error
    records = (b"".join(record.strings) for record in answer)
    return next((record for record in records if b"p=" in record), None)
