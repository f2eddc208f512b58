"""The admin's pages for players, their addresses and groups."""

from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth.models import Group

from accounts.admin.addresses import AddressAdmin
from accounts.admin.authority import GroupAdmin
from accounts.admin.players import PlayerAdmin
from accounts.models import Player
from accounts.signing_in.forms import AdminSignInForm

admin.site.login_form = AdminSignInForm
admin.site.register(Player, PlayerAdmin)
admin.site.unregister([EmailAddress, Group])
admin.site.register(EmailAddress, AddressAdmin)
admin.site.register(Group, GroupAdmin)
