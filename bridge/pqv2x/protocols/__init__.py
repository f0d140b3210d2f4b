"""What stations say, and when."""

from pqv2x.protocols.alert import Denms, SignedAlert
from pqv2x.protocols.awareness import Awareness
from pqv2x.protocols.driver import Driver
from pqv2x.protocols.host import Application, Host
from pqv2x.protocols.messenger import Messenger


def applications(host: Host, messenger: Messenger) -> list[Application]:
    """The protocols that `protocol.name` stands for."""
    settings, driver = host.settings, Driver(host)
    if settings.protocol.name == "awareness":
        awareness = Awareness(host, messenger)
        if not settings.accident:
            return [awareness]
        return [awareness, driver, Denms(host, messenger, driver)]
    alert = SignedAlert(host, messenger, driver)
    if settings.protocol.name == "alert":
        return [driver, alert]
    from pqv2x.protocols.key_exchange import KeyExchange  # loads OpenSSL

    # Around an RSU the first paper leaves the alert unsealed, as vehicles share no keys.
    exchange = KeyExchange(host, messenger, driver)
    return [driver, exchange] if exchange.pairwise else [driver, alert, exchange]
