"""The admin's pages for players, their email addresses, groups and invitations."""

from allauth.account.models import EmailAddress
from allauth.mfa.admin import Authenticator
from allauth.socialaccount.admin import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth.models import Group

from accounts.admin.addresses import AddressAdmin
from accounts.admin.authority import GroupAdmin
from accounts.admin.invitations import InvitationAdmin
from accounts.admin.players import PlayerAdmin
from accounts.models import Invitation, Player

# These show secrets, and whoever could edit one could sign in as anyone.
admin.site.unregister([Authenticator, SocialAccount, SocialApp, SocialToken])
admin.site.unregister([EmailAddress, Group])
admin.site.register(Player, PlayerAdmin)
admin.site.register(EmailAddress, AddressAdmin)
admin.site.register(Group, GroupAdmin)
admin.site.register(Invitation, InvitationAdmin)
