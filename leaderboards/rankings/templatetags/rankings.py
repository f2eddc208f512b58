from django import template

from leaderboards.rankings.eligibility import has_a_rank_to_lose

register = template.Library()
register.filter(has_a_rank_to_lose)
