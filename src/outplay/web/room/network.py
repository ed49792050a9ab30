"""Which network a room listens on. It is read from the machine's interfaces: no packet is sent."""

import re
import socket
from ipaddress import IPv4Address, ip_address, ip_interface
from typing import NamedTuple

import psutil

from outplay import AmbiguousError, InputError
from outplay.errors import Choice

_VIRTUAL = re.compile(  # Containers, virtual machines and tunnels, where no phone is.
    r"docker|br-|veth|virbr|vmnet|vmware|vbox|virtualbox|lx[cd]br|cni|podman|u?tun|tap|wg|tailscale|zt",
    re.IGNORECASE,
)
_EVERYWHERE = ("0.0.0.0", "::")


class Network(NamedTuple):
    interface: str
    address: str
    subnet: str


def networks() -> list[Network]:
    """The IPv4 networks that are up and lead out of this machine; real ones before virtual."""
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        Network(name, a.address, str(ip_interface(f"{a.address}/{a.netmask or 32}").network))
        for name, addresses in psutil.net_if_addrs().items()
        for a in addresses
        if name in running and a.family == socket.AF_INET and _leads_out(IPv4Address(a.address))
    ]
    return sorted(found, key=_is_virtual)


def default_host() -> str:
    """The machine's address on its one local network. Any doubt is put to the user."""
    found = networks()
    real = [network for network in found if not _is_virtual(network)]
    if len(real) == 1 and not ip_address(real[0].address).is_global:
        return real[0].address
    if not found:
        advice = 'join the one that the players use, or try it alone with `host="127.0.0.1"`'
        raise InputError(f"this machine is on no network: {advice}", "host")
    doubt = "it is not clear which network the players are on"
    if len(real) == 1:
        doubt = "this machine's address is public, so the whole internet may reach the room"
    options = " or ".join(f'`host="{each.address}"` ({each.interface})' for each in found)
    choices = [Choice(each.address, (each.interface,)) for each in found]
    raise AmbiguousError(f"{doubt}; to listen there, give {options}", "host", choices)


def addresses(listening: str) -> list[str]:
    """Those at which a socket that is `listening` there is reached, the likeliest first."""
    if listening == "::":
        raise InputError("give one IPv6 address, for the players to open, or else 0.0.0.0", "host")
    if listening in _EVERYWHERE:
        return [*(network.address for network in networks()), "127.0.0.1"]
    return [listening]


def describe(listening: str) -> str:
    """Who can reach a socket that is `listening` there."""
    if ip_address(listening).is_loopback:
        return f"Listening on {listening}: this machine only, so no phone can join."
    mine = [each for each in networks() if listening in (each.address, *_EVERYWHERE)]
    where = " and ".join(f"{each.interface} ({each.subnet})" for each in mine) or "its network"
    return f"Listening on {listening}: anyone who can reach this machine on {where} can join."


def _leads_out(address: IPv4Address) -> bool:
    return not (address.is_loopback or address.is_link_local)


def _is_virtual(network: Network) -> bool:
    return bool(_VIRTUAL.match(network.interface))
