"""The currency that a header or a code names, for amounts whose cells don't show one."""

import re

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩"}
# Not every ISO code, as some, such as ALL and TOP, are also words.
_NAMED = re.compile(
    rf"\b(?:{'|'.join(_SIGNS)}|AUD|BRL|CAD|CHF|CNY|DKK|HKD|MXN|NOK|NZD|PLN|SEK|SGD|ZAR)\b"
    rf"|(?<![A-Za-z])[{''.join(_SIGNS.values())}]"
)
_SCALED = re.compile(r"000|\b(?:k|m|mn|bn|thousands?|millions?)\b", re.IGNORECASE)


def currency_format(text: str) -> str:
    """A number format in that currency, or nothing. Amounts in thousands would read too low."""
    found = _NAMED.search(text)
    if found is None or _SCALED.search(text):
        return ""
    return f"[${_SIGNS.get(found[0], found[0])}]#,##0.00"
