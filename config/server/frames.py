"""Plain text frames (RFC 6455, 5.2), for which Autobahn's general way is slow."""

from struct import pack

WHOLE_TEXT, MASKED = 0x81, 0x80
TWO_BYTES_OF_LENGTH, EIGHT_BYTES_OF_LENGTH = 126, 127


def text_in(data: bytes) -> bytes | None:
    """If these bytes are exactly one short message of ASCII text."""
    length = len(data) - 6
    if not 0 < length < TWO_BYTES_OF_LENGTH or data[0] != WHOLE_TEXT or data[1] != MASKED | length:
        return None
    mask = (data[2:6] * 32)[:length]
    text = (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(length)
    return text if text.isascii() else None


def frame_of(text: bytes) -> bytes:
    if (length := len(text)) < TWO_BYTES_OF_LENGTH:
        return pack("!BB", WHOLE_TEXT, length) + text
    if length < 1 << 16:
        return pack("!BBH", WHOLE_TEXT, TWO_BYTES_OF_LENGTH, length) + text
    return pack("!BBQ", WHOLE_TEXT, EIGHT_BYTES_OF_LENGTH, length) + text
