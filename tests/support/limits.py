from plumbing import rate_limits


def leave_uses(count, meter):
    """Uses up all but so many of a rate limit."""
    rate_limits.add({meter: meter.limit.most - count})
